// The cooked pipeline list: a header, then its tables.
#pragma once

#include "formats/record_table.h"
#include "galley/pipeline_view.h"

namespace galley::pipeline_layout {

inline constexpr std::uint32_t kMostStages = 5;
inline constexpr std::uint32_t kMostTargets = 8;
inline constexpr std::uint32_t kMostAttributes = 32;

struct Header {
  FormatTag tag = {{'G', 'P', 'I', 'P'}, 1};
  std::uint32_t file_size = 0;
  PipelineState state;
  RecordTable<ShaderStage> stages;
  RecordTable<ColorTarget> targets;
  RecordTable<PipelineStream> streams;
  RecordTable<PipelineAttribute> attributes;
  RecordTable<ByteTable> variants;
};

static_assert(sizeof(PipelineState) == 28 && sizeof(ColorTarget) == 8 && sizeof(PipelineStream) == 4);
static_assert(sizeof(PipelineAttribute) == 6 && sizeof(Header) == 80);

}  // namespace galley::pipeline_layout
