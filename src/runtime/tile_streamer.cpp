#include "galley/tile_streamer.h"

#include <algorithm>
#include <cmath>

#include "base/try.h"

namespace galley {
namespace {

/// So that pacing about at the edge does not load and drop a tile over and over.
constexpr float kKeepingShare = 1.25F;

float DistanceTo(const Bounds& bounds, const Point& point) {
  float sum = 0;
  for (std::size_t i = 0; i < point.size(); ++i) {
    const float gap = std::max({bounds.min[i] - point[i], point[i] - bounds.max[i], 0.0F});
    sum += gap * gap;
  }
  return std::sqrt(sum);
}

}  // namespace

Status TileStreamer::Update(const Point& position, float radius) {
  const std::uint32_t revision = grid_.Revision();
  GALLEY_ASSIGN(const TileGridView grid, grid_.Get());
  // A reloaded grid may number its tiles anew. The old handles stay until the new ones hold what is still
  // wanted.
  std::vector<Handle<LevelView>> earlier;
  if (std::exchange(revision_, revision) != revision) earlier.swap(tiles_);
  tiles_.resize(grid.TileCount());
  for (std::uint32_t i = 0; i < tiles_.size(); ++i) {
    const float distance = DistanceTo(grid.TileBounds(i), position);
    Handle<LevelView>& tile = tiles_[i];
    if (distance <= radius && tile.State() == LoadState::kStale) {
      GALLEY_ASSIGN(tile, grid_.Dependency<LevelView>(i));
    }
    if (distance <= radius * kKeepingShare) {
      tile.SetPriority({1 / (1 + 3 * distance / std::max(radius, 1.0F))});
    } else {
      tile = {};
    }
  }
  return {};
}

}  // namespace galley
