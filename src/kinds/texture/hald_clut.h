// A Hald CLUT holds a colour cube in a square picture, texel after texel: red changes fastest, then green,
// then blue. It has the same size as a square grid of that cube's slices, so only its pixels tell the two
// apart.
#pragma once

#include <vector>

#include "codecs/channels.h"

namespace galley {

/// True if the cube is much smoother when it is read as a Hald CLUT than as a grid of slices. `picture` must
/// be a square of `side` cubed pixels, whose width is a multiple of `side`.
template <typename P>
bool IsHaldClut(const BasicImage<P>& picture, std::uint32_t side);

/// Returns the cube's slices, in order of blue.
template <typename P>
std::vector<BasicImage<P>> SlicesOfHaldClut(const BasicImage<P>& picture, std::uint32_t side);

}  // namespace galley
