// Geometry as importers write it: triangles in the model's space, with node transforms already baked.
// Metres, Y up, right-handed, counter-clockwise, UV origin top left. Every number is finite.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/serial.h"
#include "galley/mesh_view.h"
#include "geometry/affine.h"
#include "kinds/material/canonical.h"

namespace galley::mesh {

inline constexpr std::string_view kMeshKind = MeshView::kKind;

inline constexpr std::size_t kMaxInfluences = 8;

/// A vertex that loses more than this share of its weight deforms visibly otherwise.
inline constexpr double kNoticeableWeight = 0.02;

/// Heaviest first. The weights add up to one, and each joint is an index into the mesh's bindings.
using VertexJoints = std::array<std::uint16_t, kMaxInfluences>;
using VertexWeights = std::array<float, kMaxInfluences>;

/// What a morph target at full weight adds to each vertex of a surface. Any of the three may be empty.
struct MorphDeltas {
  std::uint32_t target = 0;
  std::vector<Float3> positions;
  std::vector<Float3> normals;
  std::vector<Float3> tangents;
};

/// Triangles of one part in one material, with vertices of their own. An attribute that the source lacks is
/// empty, and the cook makes up for it.
struct Surface {
  std::uint32_t part = 0;
  std::uint32_t material_slot = 0;
  std::uint8_t tangent_uv_set = 0;  ///< The set that the material's normal map uses.
  bool ignores_colors = false;      ///< See `MaterialSlot`. The surfaces of one slot agree on it.
  std::vector<std::uint32_t> indices;
  std::vector<Float3> positions;
  std::vector<Float3> normals;   ///< Of unit length, or zero where the source's is of no use.
  std::vector<Float4> tangents;  ///< Likewise. The fourth number is the bitangent's sign.
  std::array<std::vector<Float2>, 2> uvs;
  std::vector<Float4> colors;
  std::vector<VertexJoints> joints;
  std::vector<VertexWeights> weights;
  std::vector<MorphDeltas> morphs;

  /// Only within a cook, which splits vertices: where each one's deltas are in `morphs`.
  std::vector<std::array<std::uint32_t, 1>> morph_rows;
};

/// Calls `visit` with each array that has a value for each vertex, or none.
void ForEachAttribute(Is<Surface> auto& surface, auto visit) {
  visit(surface.positions);
  visit(surface.normals);
  visit(surface.tangents);
  visit(surface.uvs[0]);
  visit(surface.uvs[1]);
  visit(surface.colors);
  visit(surface.joints);
  visit(surface.weights);
  visit(surface.morph_rows);
}

/// See `MeshPart`.
struct Part {
  std::string name;
  std::optional<std::uint32_t> parent;
  Float3 pivot{};
  std::array<float, 9> axes{};
  std::optional<std::uint32_t> joint;
  std::vector<CanonicalParameter> properties;

  Affine Frame() const;
  void SetFrame(const Affine& frame);
};

/// See `MeshMorphTarget`.
struct MorphTarget {
  std::string name;
  std::uint32_t part = 0;
  float weight = 0;
};

/// The material that one slot has in a variant, by its name.
struct VariantMaterial {
  std::uint32_t material_slot = 0;
  std::string material;
};

struct MaterialVariant {
  std::string name;
  std::vector<VariantMaterial> materials;  ///< Sorted by slot. Any other slot keeps its own material.
};

/// A level of detail that the artist made. Its surfaces use the mesh's parts, material slots, bindings and
/// morph targets, and may be in slots that the full mesh does not use.
struct AuthoredLevel {
  std::vector<Surface> surfaces;
};

struct CanonicalMesh {
  std::vector<Surface> surfaces;
  std::vector<Part> parts;
  std::vector<std::string> material_slots;  ///< Each names the reference in the slot of the same index.
  std::vector<JointBinding> bindings;
  std::vector<MorphTarget> morph_targets;
  bool has_skeleton = false;  ///< As the reference after the materials.
  std::vector<MaterialVariant> variants;
  std::vector<CanonicalParameter> properties;  ///< Those of the model as a whole.

  /// How far the source's own floats may be off, in metres, where its vertices lie much further from their
  /// node's origin than from the model's. It is zero otherwise.
  float source_rounding = 0;

  /// The levels after the full mesh, finest first. They stand for the parts in `authored_parts`, which is
  /// sorted. Such a part is not drawn in a level that has no surface of it. The cook simplifies the others.
  std::vector<AuthoredLevel> authored_levels;
  std::vector<std::uint32_t> authored_parts;

  bool has_collision = false;  ///< As the reference after the materials and any skeleton.
};

/// Returns the names of the materials that only variants use. Their references come last.
std::vector<std::string> VariantOnlyMaterials(const CanonicalMesh& mesh);

/// Returns the most that rounding to a float can move a number that is no larger than `reach`.
double FloatRounding(double reach);

void Fields(auto& visit, Is<VariantMaterial> auto& each) {
  visit(each.material_slot, each.material);
}

void Fields(auto& visit, Is<MaterialVariant> auto& variant) {
  visit(variant.name, variant.materials);
}

void Fields(auto& visit, Is<MorphDeltas> auto& deltas) {
  visit(deltas.target, deltas.positions, deltas.normals, deltas.tangents);
}

void Fields(auto& visit, Is<MorphTarget> auto& target) {
  visit(target.name, target.part, target.weight);
}

void Fields(auto& visit, Is<Surface> auto& surface) {
  visit(surface.part, surface.material_slot, surface.tangent_uv_set, surface.ignores_colors, surface.indices,
        surface.morphs);
  ForEachAttribute(surface, [&](auto& values) { visit(values); });
}

void Fields(auto& visit, Is<AuthoredLevel> auto& level) {
  visit(level.surfaces);
}

void Fields(auto& visit, Is<Part> auto& part) {
  visit(part.name, part.parent, part.pivot, part.axes, part.joint, part.properties);
}

void Fields(auto& visit, Is<CanonicalMesh> auto& mesh) {
  visit(mesh.surfaces, mesh.parts, mesh.material_slots, mesh.bindings, mesh.morph_targets, mesh.has_skeleton,
        mesh.variants, mesh.properties, mesh.source_rounding, mesh.authored_levels, mesh.authored_parts,
        mesh.has_collision);
}

/// Unpacks a product and checks every count and index in it.
Result<CanonicalMesh> ReadCanonicalMesh(ByteSpan product);

/// Makes value `i` a copy of the present value `sources[i]`, unless there are none.
template <typename Value>
void GatherValues(std::vector<Value>& values, const std::vector<std::uint32_t>& sources) {
  if (values.empty()) return;
  std::vector<Value> gathered(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) gathered[i] = values[sources[i]];
  values = std::move(gathered);
}

/// Makes vertex `i` a copy of the present vertex `sources[i]`. The indices are the caller's to change.
void GatherVertices(Surface& surface, const std::vector<std::uint32_t>& sources);

}  // namespace galley::mesh
