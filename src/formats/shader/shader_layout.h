// The cooked shader: a header, its list of variants, then code and reflection. Equal blobs of either stand
// once, each aligned to 4.
#pragma once

#include "formats/record_table.h"
#include "galley/shader_view.h"

namespace galley::shader_layout {

inline constexpr std::size_t kTargetCount = 3;
inline constexpr std::uint32_t kNoIndex = UINT32_MAX;

struct Variable {
  ByteTable name;
  ShaderType type;
  std::uint32_t place = 0;
};

struct Block {
  std::uint32_t size = 0;
  RecordTable<Variable> members;
};

struct Binding {
  ByteTable name;
  BindingType type = BindingType::kSampler;
  ImageShape shape = ImageShape::kNone;
  std::uint16_t unused = 0;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t count = 1;
  Block block;
  std::uint32_t metal_index = kNoIndex;
  std::uint32_t metal_sampler_index = kNoIndex;
};

/// It starts a blob, and every offset in that blob counts from here.
struct Reflection {
  RecordTable<Binding> bindings;
  Block push_constants;
  std::uint32_t push_constants_metal_index = kNoIndex;
  RecordTable<Variable> inputs;
  RecordTable<Variable> outputs;
  RecordTable<Variable> constants;
  std::array<std::uint32_t, 3> workgroup_size{};
};

struct Variant {
  std::array<ByteTable, kTargetCount> code;
  std::uint32_t reflection = 0;
};

struct Header {
  FormatTag tag = {{'G', 'S', 'H', 'D'}, 1};
  std::uint32_t file_size = 0;
  ShaderStage stage = ShaderStage::kVertex;
  std::array<std::uint8_t, 3> unused{};
  ByteTable variant_list;
  std::array<ByteTable, kTargetCount> entry_points;  ///< Each ends in a zero.
  RecordTable<Variant> variants;                     ///< One for each key of the list.
  RecordTable<ByteTable> reflections;
};

static_assert(sizeof(Variable) == 20 && sizeof(Binding) == 44 && sizeof(Reflection) == 60);
static_assert(sizeof(Variant) == 28 && sizeof(Header) == 64);

}  // namespace galley::shader_layout
