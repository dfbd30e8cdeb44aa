// The filter behind ResampleTile for floats that may have any value.
#pragma once

#include "codecs/resample.h"

namespace galley {

/// Fills the rectangle of `target` that starts at `left` and `top`.
void FilterWithTent(const FloatImage& source, const FilterOptions& options, std::size_t left, std::size_t top,
                    Extent size, FloatImage& target);

}  // namespace galley
