// A cooked mesh, read in place. docs/models.md has the byte layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "galley/mesh_lod.h"
#include "galley/sliced_bytes.h"
#include "galley/space.h"
#include "galley/vertex_attribute.h"

namespace galley {

/// A node of the source. Its transform is already in the vertices.
struct MeshPart {
  std::string_view name;                ///< Unique within the mesh.
  std::optional<std::uint32_t> parent;  ///< Always an earlier part.
  std::optional<std::uint32_t> joint;   ///< Of the skeleton: the one that its node follows.
  std::array<float, 3> pivot{};         ///< The point that it turns about, in the mesh's space.
  std::array<float, 9> axes{};          ///< Its X, Y and Z axes in turn, in the mesh's space, with scale.
  Bounds bounds;                        ///< Of its own triangles. Just the pivot when it has none.
};

/// Slot `i` is drawn with the material in the mesh's reference slot `i`.
struct MaterialSlot {
  std::string_view name;
  Bounds bounds;
};

/// What a vertex's joint indices name. The skinning matrix is the joint's model-space matrix times
/// `inverse_bind`.
struct JointBinding {
  std::uint32_t joint = 0;  ///< Of the skeleton.
  Matrix3x4 inverse_bind{};
};

/// Target `i` is driven by the skeleton's weight `i`.
struct MeshMorphTarget {
  std::string_view name;  ///< Unique within the mesh.
  std::uint32_t part = 0;
  float weight = 0;  ///< When no clip plays.
};

/// The bytes must outlive the view and all that it returns. Any thread; only a failure allocates.
/// An index or a stream that is passed in must be below the matching count.
class MeshView {
 public:
  static constexpr std::string_view kKind = "mesh";

  /// Checks the header and every table. The compressed buffers are checked as they are decoded.
  static Result<MeshView> Open(const SlicedBytes& sliced);
  static Result<MeshView> Open(ByteSpan bytes) { return Open(SlicedBytes(bytes)); }

  Space GetSpace() const;

  /// Like all its bounds, of the vertices as they are stored: with no skinning or morphing.
  Bounds GetBounds() const;

  /// Every level has the same vertex layout.
  std::uint32_t StreamCount() const;
  std::uint32_t Stride(std::uint32_t stream) const;
  std::optional<VertexAttribute> FindAttribute(VertexSemantic semantic) const;

  /// At least one. Level 0 is the full mesh.
  std::uint32_t LodCount() const;

  /// The finest level that is in memory, as are all coarser ones. Above zero while a mesh streams.
  std::uint32_t FirstLod() const { return first_lod_; }

  /// The nearest to `level` of those in memory.
  MeshLod Lod(std::uint32_t level) const;

  std::uint32_t PartCount() const;
  MeshPart Part(std::uint32_t index) const;
  std::optional<std::uint32_t> FindPart(std::string_view name) const;

  std::uint32_t SlotCount() const;
  MaterialSlot Slot(std::uint32_t index) const;

  /// The reference slot of its skeleton, if anything in it can move.
  std::optional<std::uint32_t> SkeletonSlot() const;
  std::uint32_t BindingCount() const;
  JointBinding Binding(std::uint32_t index) const;

  std::uint32_t MorphTargetCount() const;
  MeshMorphTarget MorphTarget(std::uint32_t index) const;

 private:
  MeshView(const SlicedBytes& bytes, std::uint32_t first_lod) : bytes_(bytes), first_lod_(first_lod) {}

  SlicedBytes bytes_;
  std::uint32_t first_lod_;
};

}  // namespace galley
