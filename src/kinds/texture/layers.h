// Where the faces of a cube map, or the layers of an array, lie in one picture.
#pragma once

#include <vector>

#include "codecs/image.h"
#include "kinds/texture/settings.h"

namespace galley {

struct LayerPlan {
  struct Cell {
    std::uint32_t column = 0;
    std::uint32_t row = 0;
    bool upside_down = false;
  };

  Extent size;              ///< The size of one layer or face.
  std::vector<Cell> cells;  ///< The faces of a cube are in the order +X, -X, +Y, -Y, +Z, -Z.
};

Result<LayerPlan> PlanLayers(Extent picture, const TextureSettings& settings);

template <typename P>
std::vector<BasicImage<P>> CutLayers(BasicImage<P> picture, const LayerPlan& plan) {
  std::vector<BasicImage<P>> layers;
  if (plan.size == picture.Size()) {
    layers.push_back(std::move(picture));
    return layers;
  }
  for (const LayerPlan::Cell& cell : plan.cells) {
    layers.push_back(picture.Cut(cell.column * plan.size.width, cell.row * plan.size.height, plan.size));
    if (cell.upside_down) std::ranges::reverse(layers.back().Pixels());
  }
  return layers;
}

}  // namespace galley
