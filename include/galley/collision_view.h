// Reads a model's cooked collision shapes in place, for a physics engine. The manual is docs/collision.md.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"
#include "galley/space.h"

namespace galley {

enum class ShapeType : std::uint8_t { kBox, kSphere, kCapsule, kHull, kMesh };

/// One face of a convex hull. A point `p` of the hull has `dot(normal, p) <= distance`.
struct HullPlane {
  std::array<float, 3> normal{};  ///< It points outward, and is of unit length.
  float distance = 0;
};

/// One shape, in the space of its mesh's vertices. The members that do not apply to its type are zero or
/// empty. Its name and its spans point into the asset's bytes.
struct CollisionShape {
  ShapeType type = ShapeType::kBox;
  std::string_view name;  ///< The name of the node that it comes from. It is empty for a whole mesh's.
  std::optional<std::uint32_t> part;  ///< The index of the mesh's part that it belongs to, if any.
  bool is_trigger = false;            ///< It detects what enters it, and stops nothing.

  /// What most of the shape is made of, as an index for `CollisionView::SurfaceName`.
  std::uint32_t surface = 0;
  Bounds bounds;

  /// A box, a sphere or a capsule is made about the origin, turned by `rotation` and then moved to `center`.
  /// A hull or a mesh is in place already, so it has no rotation and a `center` of zero.
  std::array<float, 3> center{};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< A unit quaternion: x, y, z, w.

  std::array<float, 3> half_extents{};  ///< Half of a box's size along each of its own axes.
  float radius = 0;                     ///< The radius of a sphere or a capsule.

  /// Half the distance between the centres of a capsule's two ends. They lie along its own Y axis, whichever
  /// axis is up.
  float half_height = 0;

  /// The corners of a hull or a mesh, of which no two are alike, and three indices of them for each triangle.
  /// A hull is closed and has a volume. Triangles have the winding of the engine's meshes.
  std::span<const std::array<float, 3>> vertices;
  std::span<const std::uint32_t> indices;

  std::span<const HullPlane> planes;  ///< The faces of a hull. Triangles in one plane share a face.
  std::span<const std::uint16_t> triangle_surfaces;  ///< The surface of each triangle of a mesh.
};

/// A view does not own its bytes, which must outlive it and all that it returns. It is safe on any thread,
/// and only a failure to open allocates. An index must be below the matching count, which is asserted unless
/// galley is built with NDEBUG.
class CollisionView {
 public:
  static constexpr std::string_view kKind = "collision";

  /// Checks every number and index, and fails if the bytes are damaged. They must start at a multiple of 4
  /// bytes, as those of a loaded asset do.
  static Result<CollisionView> Open(ByteSpan bytes);

  Space GetSpace() const;

  /// Returns the box around every shape, triggers included. It is all zeros if there are none.
  Bounds GetBounds() const;

  std::uint32_t ShapeCount() const;
  CollisionShape Shape(std::uint32_t index) const;

  /// A surface names what something is made of, such as "wood", so that a game can choose its friction and
  /// its footsteps.
  std::uint32_t SurfaceCount() const;
  std::string_view SurfaceName(std::uint32_t index) const;

 private:
  explicit CollisionView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
