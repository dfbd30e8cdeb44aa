#pragma once

#include <optional>

#include "codecs/block_codec.h"
#include "galley/texture_view.h"

namespace galley {

/// Nothing for a format that stores plain pixels.
constexpr std::optional<BlockFormat> BlockFormatOf(TextureFormat format) {
  switch (format) {
    case TextureFormat::kBc4:
      return BlockFormat::kBc4;
    case TextureFormat::kBc5:
      return BlockFormat::kBc5;
    case TextureFormat::kBc7:
      return BlockFormat::kBc7;
    case TextureFormat::kRgba8:
      break;
  }
  return std::nullopt;
}

}  // namespace galley
