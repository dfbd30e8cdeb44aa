// Decides a picture's usage from the hint of its name and the counts of its pixels.
#pragma once

#include "kinds/texture/evidence_counts.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/usage_hint.h"

namespace galley {

struct UsageFinding {
  std::optional<TextureUsage> usage;  ///< Normal or data. It is nothing for an ordinary picture.
  std::string_view reason;            ///< A phrase such as "its pixels are gray".
  bool is_lut = false;
  bool is_exact = false;  ///< True for noise in which each pixel counts.
};

/// `has_chosen_format` says that a setting decides how much precision the texture keeps.
UsageFinding JudgePixels(const PixelCounts& counts, UsageHint hint, const ImageHeader& header,
                         bool has_chosen_format);

}  // namespace galley
