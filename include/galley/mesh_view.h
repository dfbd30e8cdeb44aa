// A cooked mesh, read in place. Space is glTF's: metres, Y up, right-handed, counter-clockwise, UV origin
// top left. docs/models.md has the byte layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"
#include "galley/space.h"

namespace galley {

struct Bounds {
  std::array<float, 3> min{};
  std::array<float, 3> max{};
};

enum class VertexSemantic : std::uint8_t {
  kPosition,
  kNormal,
  kTangent,  ///< The bitangent is `cross(normal, tangent.xyz) * tangent.w`.
  kUv0,
  kUv1,
  kColor,  ///< Linear RGBA.
};

/// Each is a vertex format of Vulkan, Direct3D and Metal.
enum class VertexFormat : std::uint8_t {
  kFloat32x2,
  kFloat32x3,
  kFloat32x4,
  kUint16x2,
  kUint16x4,
  kUnorm8x4,
  kUnorm16x4,
  kSnorm8x4,
  kSnorm16x4,
};

/// Where one attribute lies in a vertex. Its value is what a GPU reads there, times `scale`, plus `bias`.
struct VertexAttribute {
  VertexSemantic semantic = VertexSemantic::kPosition;
  VertexFormat format = VertexFormat::kFloat32x3;
  std::uint8_t stream = 0;
  std::uint8_t offset = 0;
  std::array<float, 4> scale{1, 1, 1, 1};
  std::array<float, 4> bias{};

  /// The value, for work on the CPU. `vertex` starts at one whole decoded vertex of this attribute's stream.
  std::array<float, 4> Read(ByteSpan vertex) const;
};

/// A node of the source. Its transform is already in the vertices.
struct MeshPart {
  std::string_view name;                ///< Unique within the mesh.
  std::optional<std::uint32_t> parent;  ///< Always an earlier part.
  std::array<float, 3> pivot{};         ///< The point that it turns about, in the mesh's space.
  std::array<float, 9> axes{};          ///< Its X, Y and Z axes in turn, in the mesh's space, with scale.
  Bounds bounds;                        ///< Of its own triangles. Just the pivot when it has none.
};

/// What a vertex's joint indices name. The skinning matrix is the joint's model-space matrix times
/// `inverse_bind`.
struct JointBinding {
  std::uint32_t joint = 0;  ///< Of the skeleton.
  Matrix3x4 inverse_bind{};
};

/// Slot `i` is drawn with the material in the mesh's reference slot `i`.
struct MaterialSlot {
  std::string_view name;
  Bounds bounds;
};

/// The triangles of one part in one material.
struct MeshRange {
  std::uint32_t part = 0;
  std::uint32_t material_slot = 0;
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
};

/// One level of detail. Its ranges are in order of material slot and follow each other in the index buffer.
struct MeshLod {
  std::uint32_t first_range = 0;
  std::uint32_t range_count = 0;
  std::uint32_t triangles = 0;
  std::uint32_t vertices = 0;
  float error = 0;  ///< How far it strays from level 0, in metres.
};

/// The bytes must outlive the view and the names that it returns. Any thread; only a failure allocates.
/// An index or a stream that is passed in must be below the matching count.
class MeshView {
 public:
  static constexpr std::string_view kKind = "mesh";

  /// Checks the header and every table. The compressed buffers are checked as they are decoded.
  static Result<MeshView> Open(ByteSpan bytes);

  Bounds GetBounds() const;

  std::uint32_t VertexCount() const;
  std::uint32_t StreamCount() const;
  std::uint32_t Stride(std::uint32_t stream) const;
  std::optional<VertexAttribute> FindAttribute(VertexSemantic semantic) const;

  /// Fills `out`, which must hold exactly `VertexCount() * Stride(stream)` bytes, with a GPU vertex buffer.
  Status DecodeVertices(std::uint32_t stream, std::span<std::uint8_t> out) const;

  /// Of all levels together. Indices form a triangle list.
  std::uint32_t IndexCount() const;

  /// The fewest bytes that hold an index: 2 or 4.
  std::uint32_t IndexSize() const;

  /// Fills `out`, which must hold exactly `IndexCount()` values of at least `IndexSize()` bytes.
  Status DecodeIndices(std::span<std::uint16_t> out) const;
  Status DecodeIndices(std::span<std::uint32_t> out) const;

  /// At least one. Level 0 is the full mesh.
  std::uint32_t LodCount() const;
  MeshLod Lod(std::uint32_t index) const;

  std::uint32_t RangeCount() const;
  MeshRange Range(std::uint32_t index) const;

  std::uint32_t PartCount() const;
  MeshPart Part(std::uint32_t index) const;
  std::optional<std::uint32_t> FindPart(std::string_view name) const;

  std::uint32_t SlotCount() const;
  MaterialSlot Slot(std::uint32_t index) const;

 private:
  explicit MeshView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
