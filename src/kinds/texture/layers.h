// Where the faces of a cube map, the layers of an array or the slices of a volume lie in one picture.
#pragma once

#include <vector>

#include "codecs/image.h"
#include "kinds/texture/hald_clut.h"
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
  TextureLayout layout = TextureLayout::kFlat;
  bool may_be_hald_clut = false;  ///< True if the cells are a guess from a size that a Hald CLUT has too.
};

/// A file that has faces, layers or slices of its own keeps them, whatever the settings say.
Result<LayerPlan> PlanLayers(const ImageHeader& header, const TextureSettings& settings);

template <typename P>
std::vector<BasicImage<P>> CutLayers(BasicImage<P> picture, const LayerPlan& plan) {
  std::vector<BasicImage<P>> layers;
  if (plan.size == picture.Size()) {
    layers.push_back(std::move(picture));
    return layers;
  }
  if (plan.may_be_hald_clut && IsHaldClut(picture, plan.size.width))
    return SlicesOfHaldClut(picture, plan.size.width);
  for (const LayerPlan::Cell& cell : plan.cells) {
    layers.push_back(picture.Cut(cell.column * plan.size.width, cell.row * plan.size.height, plan.size));
    if (cell.upside_down) std::ranges::reverse(layers.back().Pixels());
  }
  return layers;
}

/// The layers must be of one size.
template <typename P>
BasicImage<P> SideBySide(std::vector<BasicImage<P>> layers) {
  if (layers.size() == 1) return std::move(layers.front());
  const Extent size = layers.front().Size();
  BasicImage<P> all({size.width * static_cast<std::uint32_t>(layers.size()), size.height});
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    for (std::uint32_t y = 0; y < size.height; ++y)
      std::ranges::copy(layers[layer].Row(y), all.Row(y).subspan(layer * size.width).begin());
  }
  return all;
}

}  // namespace galley
