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

void AddSurface(const CanonicalMesh& mesh, Surface surface, CanonicalMesh& piece) {
  std::vector<std::string>& slots = piece.material_slots;
  const std::string& slot = mesh.material_slots[surface.material_slot];
  if (std::ranges::count(slots, slot) == 0) slots.push_back(slot);
  surface.material_slot = static_cast<std::uint32_t>(std::ranges::find(slots, slot) - slots.begin());
  const Vector pivot = Widen(mesh.parts[std::exchange(surface.part, 0)].pivot);
  for (Float3& position : surface.positions) position = Narrow(Widen(position) - pivot);
  piece.surfaces.push_back(std::move(surface));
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
  for (const Surface& surface : mesh.surfaces) AddSurface(mesh, surface, pieces[surface.part]);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].surfaces.empty()) continue;
    pieces[i].parts = {{.name = mesh.parts[i].name, .axes = mesh.parts[i].axes}};
    KeepRig(mesh, mesh.parts[i], pieces[i]);
  }
  std::erase_if(pieces, [](const CanonicalMesh& piece) { return piece.surfaces.empty(); });
  return pieces;
}

}  // namespace galley::mesh
