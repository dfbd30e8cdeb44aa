#include "kinds/mesh/canonical.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/try.h"
#include "steps/damaged_product.h"

namespace galley::mesh {
namespace {

/// Beyond this many metres, the square of a triangle's area is too much for a float.
constexpr float kFarthest = 1e9F;

bool IsTooFar(const Float3& position) {
  return std::max({std::abs(position[0]), std::abs(position[1]), std::abs(position[2])}) > kFarthest;
}

bool IsValid(const Surface& surface, const CanonicalMesh& mesh) {
  if (surface.part >= mesh.parts.size() || surface.material_slot >= mesh.material_slots.size()) return false;
  if (surface.tangent_uv_set >= surface.uvs.size()) return false;
  if (surface.indices.empty() || surface.indices.size() % 3 != 0) return false;
  bool valid = std::ranges::max(surface.indices) < surface.positions.size();
  ForEachAttribute(surface, [&](const auto& values) {
    valid = valid && (values.empty() || values.size() == surface.positions.size());
    for (const auto& value : values) {
      for (const auto number : value) valid = valid && std::isfinite(number);
    }
  });
  for (const VertexJoints& joints : surface.joints)
    valid = valid && std::ranges::max(joints) < mesh.bindings.size();
  for (const MorphDeltas& morph : surface.morphs) {
    for (const auto* deltas : {&morph.positions, &morph.normals, &morph.tangents})
      valid = valid && (deltas->empty() || deltas->size() == surface.positions.size());
    valid = valid && morph.target < mesh.morph_targets.size();
  }
  return valid && surface.joints.size() == surface.weights.size() &&
         surface.joints.empty() == mesh.bindings.empty();
}

Status CheckIsNear(std::span<const Surface> surfaces) {
  for (const Surface& surface : surfaces) {
    if (std::ranges::any_of(surface.positions, IsTooFar))
      return Invalid("a vertex is more than a million kilometres from the origin",
                     "delete stray vertices and check the model's units, or set a smaller scale");
  }
  return {};
}

}  // namespace

Result<CanonicalMesh> ReadCanonicalMesh(ByteSpan product) {
  auto mesh = Unpack<CanonicalMesh>(product);
  if (!mesh || mesh->surfaces.empty() ||
      !std::ranges::all_of(mesh->surfaces, [&](const Surface& surface) { return IsValid(surface, *mesh); })) {
    return DamagedProduct("geometry");
  }
  for (const AuthoredLevel& level : mesh->authored_levels) {
    if (level.surfaces.empty() ||
        !std::ranges::all_of(level.surfaces, [&](const Surface& surface) { return IsValid(surface, *mesh); }))
      return DamagedProduct("geometry");
    GALLEY_TRY(CheckIsNear(level.surfaces));
  }
  if (!mesh->authored_parts.empty() && mesh->authored_parts.back() >= mesh->parts.size())
    return DamagedProduct("geometry");
  GALLEY_TRY(CheckIsNear(mesh->surfaces));
  return *std::move(mesh);
}

std::vector<std::string> VariantOnlyMaterials(const CanonicalMesh& mesh) {
  std::set<std::string_view> known(mesh.material_slots.begin(), mesh.material_slots.end());
  std::vector<std::string> names;
  for (const MaterialVariant& variant : mesh.variants) {
    for (const VariantMaterial& each : variant.materials) {
      if (known.insert(each.material).second) names.push_back(each.material);
    }
  }
  return names;
}

double FloatRounding(double reach) {
  return reach > 0 && std::isfinite(reach) ? std::ldexp(1.0, std::ilogb(reach) - 24) : 0;
}

Affine Part::Frame() const {
  return {
      {axes[0], axes[1], axes[2]}, {axes[3], axes[4], axes[5]}, {axes[6], axes[7], axes[8]}, Widen(pivot)};
}

void Part::SetFrame(const Affine& frame) {
  const std::array columns = {Narrow(frame.x), Narrow(frame.y), Narrow(frame.z)};
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i] = columns[i / 3][i % 3];
  pivot = Narrow(frame.origin);
}

void GatherVertices(Surface& surface, const std::vector<std::uint32_t>& sources) {
  ForEachAttribute(surface, [&](auto& values) { GatherValues(values, sources); });
}

}  // namespace galley::mesh
