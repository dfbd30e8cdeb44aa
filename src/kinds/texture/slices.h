// Where the faces of a cube map, or the layers of an array, lie in one picture.
#pragma once

#include <vector>

#include "codecs/image.h"
#include "kinds/texture/settings.h"

namespace galley {

struct SlicePlan {
  struct Cell {
    std::uint32_t column = 0;
    std::uint32_t row = 0;
    bool upside_down = false;
  };

  Extent size;              ///< Of one slice.
  std::vector<Cell> cells;  ///< For a cube: +X, -X, +Y, -Y, +Z, -Z.
};

Result<SlicePlan> PlanSlices(Extent picture, const TextureSettings& settings);

template <typename P>
std::vector<BasicImage<P>> CutSlices(BasicImage<P> picture, const SlicePlan& plan) {
  std::vector<BasicImage<P>> slices;
  if (plan.size == picture.Size()) {
    slices.push_back(std::move(picture));
    return slices;
  }
  for (const SlicePlan::Cell& cell : plan.cells) {
    slices.push_back(picture.Cut(cell.column * plan.size.width, cell.row * plan.size.height, plan.size));
    if (cell.upside_down) std::ranges::reverse(slices.back().Pixels());
  }
  return slices;
}

}  // namespace galley
