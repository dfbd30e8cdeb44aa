// One tile of a navmesh, through Recast. Tiles lie on a grid through the origin, so that each depends only on
// the triangles that touch it.
#pragma once

#include "base/serial.h"
#include "galley/result.h"
#include "geometry/box_tree.h"

namespace galley::bake {

/// Lengths are in metres.
struct NavSettings {
  float cell_size = 0;
  float cell_height = 0;
  float agent_radius = 0;
  float agent_height = 0;
  float max_step = 0;
  float least_rise = 0;  ///< The least Y of a walkable triangle's unit normal.
  float min_area = 0;
  std::int32_t tile_cells = 0;

  float TileSize() const { return static_cast<float>(tile_cells) * cell_size; }

  /// Returns how many cells are rasterised around a tile, so that its edges match its neighbours'.
  int BorderCells() const;
};
static_assert(sizeof(NavSettings) == 32);

/// All that a tile is made from.
struct NavTileJob {
  NavSettings settings;
  std::array<std::int32_t, 2> place{};
  std::vector<Float3> corners;  ///< Three for each triangle, facing outward by the right-hand rule.
};

void Fields(auto& visit, Is<NavTileJob> auto& job) {
  visit(job.settings, job.place, job.corners);
}

/// Returns the box of a tile and its border, with no bound on height.
Box ReachOfTile(const NavSettings& settings, std::array<std::int32_t, 2> place);

/// Returns Detour's data for the tile, which is empty if there is nowhere to stand.
Result<Bytes> BuildNavTile(const NavTileJob& job);

}  // namespace galley::bake
