#include "kinds/mesh/import/split.h"

#include "geometry/trs.h"

namespace galley::mesh {
namespace {

bool IsRigid(const CanonicalMesh& piece) {
  const std::vector<VertexJoints>& first = piece.surfaces.front().joints;
  return std::ranges::all_of(piece.surfaces, [&](const Surface& surface) {
    return std::ranges::all_of(surface.joints,
                               [&](const VertexJoints& joints) { return joints == first.front(); }) &&
           std::ranges::all_of(surface.weights, [](const VertexWeights& weights) { return weights[1] == 0; });
  });
}

/// `slots` has, for each of the piece's material slots, the slot of the whole mesh that it stands for.
void AddSurface(const CanonicalMesh& mesh, Surface surface, std::vector<std::uint32_t>& slots,
                CanonicalMesh& piece) {
  if (std::ranges::count(slots, surface.material_slot) == 0) {
    slots.push_back(surface.material_slot);
    piece.material_slots.push_back(mesh.material_slots[surface.material_slot]);
  }
  surface.material_slot =
      static_cast<std::uint32_t>(std::ranges::find(slots, surface.material_slot) - slots.begin());
  const Vector pivot = Widen(mesh.parts[std::exchange(surface.part, 0)].pivot);
  for (Float3& position : surface.positions) position = Narrow(Widen(position) - pivot);
  piece.surfaces.push_back(std::move(surface));
}

/// Every variant is listed, so that its index is the same in the whole mesh and in each piece.
void KeepVariants(const CanonicalMesh& mesh, std::span<const std::uint32_t> slots, CanonicalMesh& piece) {
  for (const MaterialVariant& variant : mesh.variants) {
    piece.variants.push_back({variant.name});
    for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
      const auto found =
          std::ranges::lower_bound(variant.materials, slots[slot], {}, &VariantMaterial::material_slot);
      if (found != variant.materials.end() && found->material_slot == slots[slot])
        piece.variants.back().materials.push_back({slot, found->material});
    }
  }
}

void KeepRig(const CanonicalMesh& mesh, const Part& part, CanonicalMesh& piece) {
  // All the targets are listed, so that their indices stay those of the skeleton's weights.
  if (std::ranges::any_of(piece.surfaces, [](const Surface& surface) { return !surface.morphs.empty(); })) {
    piece.morph_targets = mesh.morph_targets;
    for (MorphTarget& target : piece.morph_targets) target.part = 0;
  }
  if (IsRigid(piece)) {
    for (Surface& surface : piece.surfaces) {
      surface.joints.clear();
      surface.weights.clear();
    }
  } else {
    for (const JointBinding& binding : mesh.bindings)
      piece.bindings.push_back(
          {binding.joint, ToRows(FromRows(binding.inverse_bind) * Affine{.origin = Widen(part.pivot)})});
  }
  piece.has_skeleton = mesh.has_skeleton && (!piece.bindings.empty() || !piece.morph_targets.empty());
}

}  // namespace

std::vector<CanonicalMesh> SplitByPart(const CanonicalMesh& mesh) {
  std::vector<CanonicalMesh> pieces(mesh.parts.size());
  std::vector<std::vector<std::uint32_t>> slots(pieces.size());
  for (const Surface& surface : mesh.surfaces)
    AddSurface(mesh, surface, slots[surface.part], pieces[surface.part]);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].surfaces.empty()) continue;
    pieces[i].parts = {
        {.name = mesh.parts[i].name, .axes = mesh.parts[i].axes, .properties = mesh.parts[i].properties}};
    pieces[i].properties = mesh.properties;
    KeepVariants(mesh, slots[i], pieces[i]);
    KeepRig(mesh, mesh.parts[i], pieces[i]);
  }
  std::erase_if(pieces, [](const CanonicalMesh& piece) { return piece.surfaces.empty(); });
  return pieces;
}

}  // namespace galley::mesh
