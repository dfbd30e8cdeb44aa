#pragma once

#include <optional>

#include "codecs/rdo.h"
#include "formats/texture/texture_format.h"

namespace galley {

/// Returns nothing for ASTC, BC6H and plain pixels.
constexpr std::optional<BlockFormat> BlockFormatOf(TextureFormat format) {
  using enum TextureFormat;
  constexpr std::array<std::pair<TextureFormat, BlockFormat>, 9> kPairs = {
      {{kBc1, BlockFormat::kBc1},
       {kBc3, BlockFormat::kBc3},
       {kBc4, BlockFormat::kBc4},
       {kBc5, BlockFormat::kBc5},
       {kBc7, BlockFormat::kBc7},
       {kEtc2Rgb, BlockFormat::kEtc2Rgb},
       {kEtc2Rgba, BlockFormat::kEtc2Rgba},
       {kEacRg11, BlockFormat::kEacRg},
       {kEacR11, BlockFormat::kEacR}}};
  for (const auto& [texture_format, block_format] : kPairs) {
    if (texture_format == format) return block_format;
  }
  return std::nullopt;
}

inline BlockEncoding BlockEncodingOf(TextureFormat format) {
  if (format == TextureFormat::kBc6h) return BlockEncoding::kBc6h;
  if (InfoOf(format).IsAstc()) return AstcEncodingOf(InfoOf(format).block_side);
  const std::optional<BlockFormat> blocks = BlockFormatOf(format);
  return blocks ? EncodingOf(*blocks) : BlockEncoding::kOther;
}

/// Returns the blocks that cover `size`, as the pak codec sees them.
inline TileLayout TileLayoutOf(TextureFormat format, Extent size) {
  const Extent blocks = size.InBlocks(InfoOf(format).block_side);
  return {BlockEncodingOf(format), blocks.width, blocks.height};
}

/// Returns true if the setting `rdo` applies to the format.
inline bool HasRdo(TextureFormat format) {
  if (InfoOf(format).IsAstc()) return !InfoOf(format).is_float;
  return RdoFormatOf(BlockEncodingOf(format)).has_value();
}

}  // namespace galley
