// Reads a cooked mesh in place. docs/models.md has the byte layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "galley/custom_properties.h"
#include "galley/mesh_lod.h"
#include "galley/sliced_bytes.h"
#include "galley/space.h"
#include "galley/vertex_attribute.h"

namespace galley {

/// One node of the source model. The node's transform is already applied to the vertices.
struct MeshPart {
  std::string_view name;                ///< No other part of the mesh has this name.
  std::optional<std::uint32_t> parent;  ///< The index of the parent, which is always an earlier part.
  std::optional<std::uint32_t> joint;   ///< The joint of the skeleton that this part follows, if any.
  std::array<float, 3> pivot{};         ///< The point that the part turns about, in the mesh's space.
  std::array<float, 9> axes{};          ///< The part's X, Y and Z axes in the mesh's space, with their scale.
  Bounds bounds;  ///< The box around the part's own triangles, or just its pivot if it has none.
  CustomProperties properties;  ///< What the artist wrote on the node, such as a door's `locked`.
};

/// The triangles that share one material. The material of material slot `i` is in the mesh's reference slot
/// `i`.
struct MaterialSlot {
  std::string_view name;
  Bounds bounds;

  /// If this is true, draw the slot without multiplying by the vertex colours. They are all black or all
  /// clear, so they would hide the material's texture.
  bool ignores_colors = false;
};

/// What one of a vertex's joint indices stands for. The skinning matrix is the joint's model-space matrix
/// times `inverse_bind`.
struct JointBinding {
  std::uint32_t joint = 0;  ///< The index of the joint in the skeleton.
  Matrix3x4 inverse_bind{};
};

/// One blend shape. The skeleton's weight `i` drives the mesh's morph target `i`.
struct MeshMorphTarget {
  std::string_view name;   ///< No other morph target of the mesh has this name.
  std::uint32_t part = 0;  ///< The index of the part that it deforms.
  float weight = 0;        ///< The weight to use when no clip is playing.
};

/// A view does not own its bytes, which must outlive it and all that it returns. It is safe on any thread,
/// and only a failure allocates. An index or a stream must be below the matching count, which is asserted
/// unless galley is built with NDEBUG.
class MeshView {
 public:
  static constexpr std::string_view kKind = "mesh";

  /// Checks the header and every table, and fails if they are damaged. The compressed buffers are checked
  /// later, as they are decoded.
  static Result<MeshView> Open(const SlicedBytes& sliced);
  static Result<MeshView> Open(ByteSpan bytes) { return Open(SlicedBytes(bytes)); }

  Space GetSpace() const;

  /// Returns the box around the vertices as they are stored. None of a mesh's bounds allow for skinning or
  /// morphing.
  Bounds GetBounds() const;

  /// These describe the vertex layout, which is the same in every level of detail. A stream is one vertex
  /// buffer, and its stride is the size of one vertex in bytes.
  std::uint32_t StreamCount() const;
  std::uint32_t Stride(std::uint32_t stream) const;
  std::optional<VertexAttribute> FindAttribute(VertexSemantic semantic) const;

  /// Returns the number of levels of detail, which is at least one. Level 0 is the full mesh.
  std::uint32_t LodCount() const;

  /// Returns the finest level that is in memory. All coarser levels are in memory too. It is above zero while
  /// the mesh is still streaming in, or has given up detail.
  std::uint32_t FirstLod() const { return first_lod_; }

  /// Returns the level in memory that is nearest to `level`, which may be any number.
  MeshLod Lod(std::uint32_t level) const;

  /// `FindPart` returns the index of the part with that name, by a linear search.
  std::uint32_t PartCount() const;
  MeshPart Part(std::uint32_t index) const;
  std::optional<std::uint32_t> FindPart(std::string_view name) const;

  /// Returns the custom properties of the model as a whole, which its scene had in the source.
  CustomProperties Properties() const;

  /// These list the material slots.
  std::uint32_t SlotCount() const;
  MaterialSlot Slot(std::uint32_t index) const;

  /// A material variant is a named set of other materials for some of the slots, such as a car's "Rusty". No
  /// two have the same name, and `FindVariant` searches linearly.
  std::uint32_t VariantCount() const;
  std::string_view VariantName(std::uint32_t variant) const;
  std::optional<std::uint32_t> FindVariant(std::string_view name) const;

  /// Returns the reference slot of the material that a material slot has in a variant. A material that only
  /// variants use is loaded on demand: `AssetHandle::Dependency` starts streaming it.
  std::uint32_t VariantMaterial(std::uint32_t variant, std::uint32_t material_slot) const;

  /// Returns the reference slot of the mesh's collision shapes, which collision_view.h reads, if it has any.
  std::optional<std::uint32_t> CollisionSlot() const;

  /// Returns the reference slot of the mesh's skeleton. A mesh in which nothing can move has none.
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
