#pragma once

#include <vector>

#include "galley/asset_handle.h"
#include "galley/bake_views.h"

namespace galley {

/// Holds the tiles of a level that are near a point. One thread at a time.
class TileStreamer {
 public:
  explicit TileStreamer(Handle<TileGridView> grid) : grid_(std::move(grid)) {}

  /// Requests each tile that has anything within `radius`, the nearest most urgently, and lets go of those
  /// beyond a quarter more. Allocates only when the grid is new or reloaded.
  Status Update(const Point& position, float radius);

  /// One for each tile of the grid. Draw those that are ready: the rest are loading, or empty.
  std::span<const Handle<LevelView>> Tiles() const { return tiles_; }

 private:
  Handle<TileGridView> grid_;
  std::uint32_t revision_ = 0;
  std::vector<Handle<LevelView>> tiles_;
};

}  // namespace galley
