// What is baked from a level, read in place. docs/bakes.md is their manual.
//
// The bytes must outlive a view. Any thread; only a failure allocates. An index must be below the matching
// count.
#pragma once

#include <limits>

#include "galley/level_view.h"
#include "galley/texture_view.h"

namespace galley {

using Point = std::array<float, 3>;

/// The members of Detour's dtNavMeshParams.
struct NavMeshParams {
  Point origin{};
  float tile_width = 0;
  float tile_height = 0;
  std::int32_t max_tiles = 0;
  std::int32_t max_polys = 0;
};

class NavMeshView {
 public:
  static constexpr std::string_view kKind = "navmesh";

  static Result<NavMeshView> Open(ByteSpan bytes);

  NavMeshParams Params() const;

  /// What dtNavMesh::addTile takes. Detour writes into a tile, so give it a copy.
  std::uint32_t TileCount() const;
  ByteSpan Tile(std::uint32_t index) const;

  /// Detour needs Y up. Where the engine has that too, these change nothing.
  Point ToDetour(const Point& point) const;
  Point FromDetour(const Point& point) const;

 private:
  explicit NavMeshView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

struct LevelTriangle {
  std::array<Point, 3>
      corners{};     ///< In the level's space, in the order whose right-hand rule faces outward.
  ActorId actor;     ///< The level's own.
  ActorId instance;  ///< The same, unless that places a prefab. See `ActorId::Within`.
  std::uint32_t part = 0;
  std::uint32_t material_slot = 0;
};

struct Ray {
  Point origin{};
  Point direction{};
  float reach =
      std::numeric_limits<float>::infinity();  ///< Like a hit's distance, in lengths of `direction`.
};

struct RayHit {
  float distance = 0;
  Point normal{};  ///< The triangle's outward one, of unit length.
  LevelTriangle triangle;
};

class BvhView {
 public:
  static constexpr std::string_view kKind = "bvh";

  static Result<BvhView> Open(ByteSpan bytes);

  Bounds GetBounds() const;

  /// The nearest hit, on either side of a triangle.
  std::optional<RayHit> Raycast(const Ray& ray) const;

  /// Calls `visit(const LevelTriangle&)` for each triangle that touches the box, for as long as it returns
  /// true.
  template <typename Visit>
  void Overlap(const Bounds& box, Visit visit) const {
    OverlapWith(
        box,
        [](void* each, const LevelTriangle& found) -> bool { return (*static_cast<Visit*>(each))(found); },
        &visit);
  }

 private:
  explicit BvhView(ByteSpan bytes) : bytes_(bytes) {}
  void OverlapWith(const Bounds& box, bool (*visit)(void*, const LevelTriangle&), void* context) const;

  ByteSpan bytes_;
};

/// Sample the layer at `uv1 * scale + offset`.
struct LightmapRegion {
  ActorId instance;  ///< See `LevelTriangle::instance`.
  std::uint32_t layer = 0;
  float scale = 0;
  std::array<float, 2> offset{};
};

class LightmapView {
 public:
  static constexpr std::string_view kKind = "lightmap";

  static Result<LightmapView> Open(ByteSpan bytes);

  /// An array with one mip. A texel times a surface's albedo is the light that it reflects.
  const TextureView& Texture() const { return texture_; }

  std::uint32_t RegionCount() const;
  LightmapRegion Region(std::uint32_t index) const;
  std::optional<LightmapRegion> FindRegion(ActorId instance) const;

 private:
  LightmapView(ByteSpan bytes, const TextureView& texture) : bytes_(bytes), texture_(texture) {}

  ByteSpan bytes_;
  TextureView texture_;
};

/// Tile `i` is a level of its own, in the reference slot `i`, on demand. See `TileStreamer`.
class TileGridView {
 public:
  static constexpr std::string_view kKind = "tile_grid";

  static Result<TileGridView> Open(ByteSpan bytes);

  std::uint32_t TileCount() const;

  /// Of all that its actors draw, which may reach well beyond its square.
  Bounds TileBounds(std::uint32_t index) const;

 private:
  explicit TileGridView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
