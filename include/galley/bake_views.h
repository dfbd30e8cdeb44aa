// Reads what is baked from a level in place: its navigation mesh, BVH, lightmap and grid of tiles. The manual
// is docs/bakes.md.
//
// A view does not own its bytes, which must outlive it. `Open` checks them, and fails if they are damaged. A
// view is safe on any thread, and only a failure to open allocates. An index must be below the matching
// count, which is asserted unless galley is built with NDEBUG.
#pragma once

#include <limits>

#include "galley/level_view.h"
#include "galley/texture_view.h"

namespace galley {

using Point = std::array<float, 3>;

/// Has the same members as Detour's dtNavMeshParams.
struct NavMeshParams {
  Point origin{};
  float tile_width = 0;
  float tile_height = 0;
  std::int32_t max_tiles = 0;
  std::int32_t max_polys = 0;
};

/// A level's navigation mesh, as tiles for the Detour library.
class NavMeshView {
 public:
  static constexpr std::string_view kKind = "navmesh";

  static Result<NavMeshView> Open(ByteSpan bytes);

  NavMeshParams Params() const;

  /// Each tile is the data that dtNavMesh::addTile takes. Detour writes into a tile, so give it a copy.
  std::uint32_t TileCount() const;
  ByteSpan Tile(std::uint32_t index) const;

  /// Convert a point between the engine's space and Detour's, in which Y is up. If Y is up in the engine too,
  /// they return the point unchanged.
  Point ToDetour(const Point& point) const;
  Point FromDetour(const Point& point) const;

 private:
  explicit NavMeshView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

/// One triangle of a level's static geometry, and where it came from.
struct LevelTriangle {
  /// The corners in the level's space. By the right-hand rule, their order gives the outward normal.
  std::array<Point, 3> corners{};

  ActorId actor;  ///< The actor of the level itself that places the triangle.

  /// The actor that has the mesh. It equals `actor` unless that places a prefab: see `ActorId::Within`.
  ActorId instance;

  std::uint32_t part = 0;  ///< The index of the part in that mesh.
  std::uint32_t material_slot = 0;

  /// Only a triangle of a collision shape has this, in place of a material slot. It is an index for
  /// `CollisionView::SurfaceName`, in the collision of the actor or else of its mesh.
  std::optional<std::uint32_t> collision_surface;
};

struct Ray {
  Point origin{};
  Point direction{};

  /// How far the ray goes, in multiples of the length of `direction`.
  float reach = std::numeric_limits<float>::infinity();
};

struct RayHit {
  float distance = 0;  ///< How far along the ray the hit is, in multiples of the length of its direction.
  Point normal{};      ///< The triangle's outward normal, of unit length.
  LevelTriangle triangle;
};

/// A bounding volume hierarchy over a level's static triangles, for ray and box queries.
class BvhView {
 public:
  static constexpr std::string_view kKind = "bvh";

  static Result<BvhView> Open(ByteSpan bytes);

  /// Returns the box around every triangle. It is all zeros if there are none.
  Bounds GetBounds() const;

  /// Returns the nearest hit within the ray's reach, if there is one. Both sides of a triangle count.
  std::optional<RayHit> Raycast(const Ray& ray) const;

  /// Calls `visit(const LevelTriangle&)` for each triangle that touches the box. It stops early if `visit`
  /// returns false.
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

/// Where one placed mesh lies in a lightmap. Sample the texture's `layer` at `uv1 * scale + offset`.
struct LightmapRegion {
  ActorId instance;  ///< The actor that has the mesh, as in `LevelTriangle::instance`.
  std::uint32_t layer = 0;
  float scale = 0;
  std::array<float, 2> offset{};
};

/// The baked light of a level's static actors.
class LightmapView {
 public:
  static constexpr std::string_view kKind = "lightmap";

  static Result<LightmapView> Open(ByteSpan bytes);

  /// Returns an array texture with one mip. A texel times a surface's albedo is the light that the surface
  /// reflects.
  const TextureView& Texture() const { return texture_; }

  /// Regions are sorted by instance, so `FindRegion` is a binary search.
  std::uint32_t RegionCount() const;
  LightmapRegion Region(std::uint32_t index) const;
  std::optional<LightmapRegion> FindRegion(ActorId instance) const;

 private:
  LightmapView(ByteSpan bytes, const TextureView& texture) : bytes_(bytes), texture_(texture) {}

  ByteSpan bytes_;
  TextureView texture_;
};

/// The tiles of a level that streams in parts. Tile `i` is a level of its own, to which the grid refers on
/// demand in reference slot `i`. `TileStreamer` loads those that are near a point.
class TileGridView {
 public:
  static constexpr std::string_view kKind = "tile_grid";

  static Result<TileGridView> Open(ByteSpan bytes);

  std::uint32_t TileCount() const;

  /// Returns the box around all that the tile's actors draw. It may reach well beyond the tile's square.
  Bounds TileBounds(std::uint32_t index) const;

 private:
  explicit TileGridView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
