// A cooked BVH is a header and the tables that it points to, each aligned to 4 bytes.
#pragma once

#include "formats/record_table.h"
#include "galley/bake_views.h"

// A BVH has two levels: a tree over the instances, and one for each mesh however often it is placed.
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

/// From version 2 on, this bit of a `material_slot` says that the rest of it is a surface of collision
/// shapes.
inline constexpr std::uint32_t kCollisionBit = 0x80000000;

/// A BVH with no collision shapes is written in this version, so that its bytes stay as they were.
inline constexpr std::uint32_t kVersionWithoutCollision = 1;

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
  FormatTag tag = {{'G', 'B', 'V', 'H'}, 2};
  std::uint32_t file_size = 0;
  RecordTable<Node> nodes;
  RecordTable<Instance> instances;
  RecordTable<Mesh> meshes;
};
static_assert(sizeof(Header) == 36 && sizeof(Node) == 32 && sizeof(Instance) == 84);

}  // namespace galley::bvh_layout
