// The cooked bakes. Each is a header and the tables that it points to, aligned to 4.
#pragma once

#include "formats/record_table.h"
#include "galley/bake_views.h"

namespace galley::navmesh_layout {

struct Header {
  FormatTag tag = {{'G', 'N', 'A', 'V'}, 1};
  std::uint32_t file_size = 0;
  NavMeshParams params;
  Matrix3x4 to_detour{};  ///< A rotation.
  RecordTable<ByteTable> tiles;
};
static_assert(sizeof(Header) == 96);

}  // namespace galley::navmesh_layout

// Two levels: a tree over the instances, and one for each mesh however often it is placed.
namespace galley::bvh_layout {

inline constexpr std::size_t kDeepest = 62;

/// A tree's nodes are breadth first.
struct Node {
  Bounds bounds;
  std::uint32_t first =
      0;  ///< Its first instance or triangle; or with no count, the first of its two children.
  std::uint32_t count = 0;
};

struct Triangle {
  std::array<std::uint32_t, 3> corners{};
  std::uint32_t surface = 0;
};

struct Surface {
  std::uint32_t part = 0;
  std::uint32_t material_slot = 0;
};

struct Mesh {
  RecordTable<Node> nodes;
  RecordTable<Triangle> triangles;
  RecordTable<Point> positions;
  RecordTable<Surface> surfaces;
};

struct Instance {
  ActorId actor;
  ActorId instance;
  Matrix3x4 to_level{};
  std::uint32_t mesh = 0;
};

struct Header {
  FormatTag tag = {{'G', 'B', 'V', 'H'}, 1};
  std::uint32_t file_size = 0;
  RecordTable<Node> nodes;
  RecordTable<Instance> instances;
  RecordTable<Mesh> meshes;
};
static_assert(sizeof(Header) == 36 && sizeof(Node) == 32 && sizeof(Instance) == 84);

}  // namespace galley::bvh_layout

namespace galley::lightmap_layout {

struct Header {
  FormatTag tag = {{'G', 'L', 'M', 'P'}, 1};
  std::uint32_t file_size = 0;
  RecordTable<LightmapRegion> regions;  ///< In order of instance.
  ByteTable ktx2;                       ///< Aligned to 16.
};
static_assert(sizeof(Header) == 28 && sizeof(LightmapRegion) == 32);

}  // namespace galley::lightmap_layout

namespace galley::tile_grid_layout {

struct Header {
  FormatTag tag = {{'G', 'T', 'I', 'L'}, 1};
  std::uint32_t file_size = 0;
  RecordTable<Bounds> tiles;
};

}  // namespace galley::tile_grid_layout
