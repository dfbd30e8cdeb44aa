// ASTC, through astcenc.
#pragma once

#include <string>

#include "codecs/image.h"
#include "galley/result.h"
#include "galley/settings.h"

namespace galley {

struct AstcFormat {
  std::uint32_t block_side = 4;
  bool srgb = false;
  std::uint32_t block_height = block_side;  ///< Only a source's blocks may be less tall than they are wide.

  friend bool operator==(const AstcFormat&, const AstcFormat&) = default;
};

/// Encodes on the caller's thread. `image` is not changed, though astcenc asks for that right.
Status EncodeAstc(AstcFormat format, Quality quality, Image& image, std::span<std::uint8_t> out);

Result<Image> DecodeAstc(AstcFormat format, ByteSpan blocks, Extent size);

std::string AstcLibraryVersion();

}  // namespace galley
