// ASTC, through astcenc.
#pragma once

#include <string>

#include "codecs/image.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

struct AstcFormat {
  std::uint32_t block_side = 4;
  bool srgb = false;

  friend bool operator==(const AstcFormat&, const AstcFormat&) = default;
};

/// Fills `out` with the blocks of one image after another.
Status EncodeAstc(AstcFormat format, Quality quality, std::span<const Image> images,
                  std::span<std::uint8_t> out, JobContext& context);

Result<Image> DecodeAstc(AstcFormat format, ByteSpan blocks, Extent size);

std::string AstcLibraryVersion();

}  // namespace galley
