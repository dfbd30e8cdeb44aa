// The texels that a block should have, and how far a candidate is from them.
#pragma once

#include <span>

#include "codecs/astc/encoder.h"
#include "formats/astc/decoder.h"

namespace galley::astc {

/// The channels of both ends of each subset's line, from 0 to 255, before any rounding.
using IdealLines = std::array<std::array<std::array<float, 4>, 2>, 4>;

/// Holds the texels of one block of the picture, with their channels as ASTC stores them, and measures
/// candidates against them.
class RdoTarget {
 public:
  /// `pixels` are those of the block, row by row.
  RdoTarget(std::span<const Pixel> pixels, int side, AstcChannels channels);

  int Side() const { return side_; }
  std::size_t Count() const { return count_; }
  const AstcColor& Texel(std::size_t texel) const { return texels_[texel]; }

  /// Returns 1 for each channel whose error counts, and 0 for the others.
  const AstcColor& Counted() const { return counted_; }

  /// Returns true if alpha is 0 throughout or 255 throughout, and so must not change.
  bool HasFixedAlpha() const { return has_fixed_alpha_; }

  AstcColor Mean() const;

  /// Returns the squared error of texels from `DecodeAstcTexels`, with extra weight for their mean error. A
  /// change to a fixed alpha costs more than any bits are worth.
  float ErrorOf(const AstcTexels<AstcColor>& decoded) const;

  /// Returns the lines that have the least error with the weights that `block` has.
  IdealLines FitLines(const AstcBlock& block) const;

 private:
  int side_;
  std::size_t count_;
  AstcColor counted_;
  bool has_fixed_alpha_ = false;
  AstcTexels<AstcColor> texels_;
};

}  // namespace galley::astc
