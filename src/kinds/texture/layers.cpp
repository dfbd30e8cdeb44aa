#include "kinds/texture/layers.h"

#include <fmt/core.h>

#include "base/try.h"
#include "formats/texture/texture_format.h"

namespace galley {
namespace {

LayerPlan PlanGrid(Extent picture, Extent grid) {
  LayerPlan plan{{picture.width / grid.width, picture.height / grid.height}};
  for (std::uint32_t i = 0; i < grid.Area(); ++i) plan.cells.push_back({i % grid.width, i / grid.width});
  return plan;
}

Result<LayerPlan> PlanCube(Extent picture) {
  const auto is_grid = [&](Extent grid) {
    return picture.width % grid.width == 0 && picture.width / grid.width * grid.height == picture.height;
  };
  for (const Extent grid : {Extent{6, 1}, {1, 6}, {3, 2}, {2, 3}}) {
    if (is_grid(grid)) return PlanGrid(picture, grid);
  }
  const bool is_wide = is_grid({4, 3});
  if (!is_wide && !is_grid({3, 4})) {
    return Invalid(fmt::format("{}x{} pixels are not six square faces", picture.width, picture.height),
                   "lay a cube map out as 6x1, 1x6, 3x2 or 2x3 faces, or as a cross of 4x3 or 3x4");
  }
  const std::uint32_t side = picture.width / (is_wide ? 4 : 3);
  return LayerPlan{{side, side},
                   {{2, 1},
                    {0, 1},
                    {1, 0},
                    {1, 2},
                    {1, 1},
                    is_wide ? LayerPlan::Cell{3, 1} : LayerPlan::Cell{1, 3, true}}};
}

/// A volume's slices lie in a strip. In a square picture they lie in a grid, if there can be as many as each
/// has pixels along a side: 8 by 8 slices of 64 in 512.
Extent DefaultGrid(Extent picture, TextureLayout layout) {
  for (std::uint32_t count = 2; layout == TextureLayout::kVolume && count * count * count <= picture.width;
       ++count) {
    if (picture == Extent{count * count * count, count * count * count}) return {count, count};
  }
  const std::uint32_t shorter = std::min(picture.width, picture.height);
  return {picture.width / shorter, picture.height / shorter};
}

Result<LayerPlan> PlanCells(Extent picture, const TextureSettings& settings) {
  if (settings.role.layout == TextureLayout::kCube) return PlanCube(picture);
  if (settings.role.layout == TextureLayout::kFlat) return PlanGrid(picture, {1, 1});

  const Extent grid = settings.role.grid == Extent{} ? DefaultGrid(picture, settings.role.layout)
                                                     : Extent{std::max(settings.role.grid.width, 1U),
                                                              std::max(settings.role.grid.height, 1U)};
  const bool is_square = picture.width / grid.width == picture.height / grid.height;
  if (picture.width % grid.width != 0 || picture.height % grid.height != 0 ||
      (settings.role.grid == Extent{} && !is_square)) {
    return Invalid(fmt::format("{}x{} pixels do not divide into {} columns and {} rows of layers",
                               picture.width, picture.height, grid.width, grid.height),
                   "set columns and rows to match the picture");
  }
  if (grid.Area() > kMaxTextureLayers)
    return Unsupported(
        fmt::format("{} layers are more than the {} that GPUs take", grid.Area(), kMaxTextureLayers),
        "split the picture");
  LayerPlan plan = PlanGrid(picture, grid);
  plan.may_be_hald_clut = settings.role.grid == Extent{} && grid.width > 1 && grid.height > 1;
  return plan;
}

}  // namespace

Result<LayerPlan> PlanLayers(const ImageHeader& header, const TextureSettings& settings) {
  const bool has_own = header.layout != TextureLayout::kFlat;
  GALLEY_ASSIGN(LayerPlan plan,
                has_own ? PlanGrid(header.size, {1, header.layers}) : PlanCells(header.size, settings));
  plan.layout = has_own ? header.layout : settings.role.layout;
  return plan;
}

}  // namespace galley
