// Streams a large level in parts, around a moving point. This is part of galley::runtime.
#pragma once

#include <vector>

#include "galley/asset_handle.h"
#include "galley/bake_views.h"

namespace galley {

/// Holds requests for the tiles of a level that are near a point. Use a streamer on one thread at a time.
class TileStreamer {
 public:
  explicit TileStreamer(Handle<TileGridView> grid) : grid_(std::move(grid)) {}

  /// Requests each tile whose bounds are within `radius` of `position`, with a higher priority for nearer
  /// ones. Releases a tile once it is more than 1.25 times `radius` away. Fails with `kBusy` while the grid
  /// itself is loading. Allocates only when the grid is new or has been reloaded.
  Status Update(const Point& position, float radius);

  /// Returns one handle for each tile of the grid, which stay valid until the next `Update`. Draw the tiles
  /// that are ready. The handles of tiles that are too far away are empty.
  std::span<const Handle<LevelView>> Tiles() const { return tiles_; }

 private:
  Handle<TileGridView> grid_;
  std::uint32_t revision_ = 0;
  std::vector<Handle<LevelView>> tiles_;
};

}  // namespace galley
