// The texels that the ASTC encoder is given.
#pragma once

#include <span>

#include "codecs/block_strip.h"

namespace galley::astc {

enum class Content : std::uint8_t {
  kRgba,
  kRedGreen,  ///< The encoder sees red as it is, green as alpha, and zero for the rest.
  kHdr,       ///< The encoder sees ASTC's logarithms, from 0 to 4096.
};

/// An HDR picture's alpha has a smaller range than its colour, so that an error in it does not outweigh
/// colour's.
inline constexpr float kHdrAlphaScale = 4;

constexpr float OpaqueAlphaOf(Content content) {
  // The second of two channels is never left out, so no value of it counts as opaque.
  return content == Content::kHdr ? 255 * kHdrAlphaScale : content == Content::kRgba ? 255 : -1;
}

/// A squared error in HDR shows about as much as an 8-bit one that is this many times smaller.
constexpr float ErrorScaleOf(Content content) {
  return content == Content::kHdr ? 32 : 1;
}

struct Source {
  int side = 4;
  Content content = Content::kRgba;

  /// With `kHdr`, each channel has 16 bits, which are 16 times what the encoder sees. The first strip then
  /// has red and green, and a second has blue and alpha.
  std::span<const BlockStrip> strips;
  std::span<const float> bit_prices;
};

}  // namespace galley::astc
