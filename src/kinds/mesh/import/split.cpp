#include "kinds/mesh/import/split.h"

#include "geometry/trs.h"

namespace galley::mesh {
namespace {

void ForEachSurface(CanonicalMesh& mesh, const auto& visit) {
  std::ranges::for_each(mesh.surfaces, visit);
  for (AuthoredLevel& level : mesh.authored_levels) std::ranges::for_each(level.surfaces, visit);
}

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
                CanonicalMesh& piece, std::vector<Surface>& level) {
  if (std::ranges::count(slots, surface.material_slot) == 0) {
    slots.push_back(surface.material_slot);
    piece.material_slots.push_back(mesh.material_slots[surface.material_slot]);
  }
  surface.material_slot =
      static_cast<std::uint32_t>(std::ranges::find(slots, surface.material_slot) - slots.begin());
  const Vector pivot = Widen(mesh.parts[std::exchange(surface.part, 0)].pivot);
  for (Float3& position : surface.positions) position = Narrow(Widen(position) - pivot);
  level.push_back(std::move(surface));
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
  bool has_morphs = false;
  ForEachSurface(piece, [&](const Surface& surface) { has_morphs = has_morphs || !surface.morphs.empty(); });
  if (has_morphs) {
    piece.morph_targets = mesh.morph_targets;
    for (MorphTarget& target : piece.morph_targets) target.part = 0;
  }
  if (IsRigid(piece)) {
    ForEachSurface(piece, [](Surface& surface) {
      surface.joints.clear();
      surface.weights.clear();
    });
  } else {
    for (const JointBinding& binding : mesh.bindings)
      piece.bindings.push_back(
          {binding.joint, ToRows(FromRows(binding.inverse_bind) * Affine{.origin = Widen(part.pivot)})});
  }
  piece.has_skeleton = mesh.has_skeleton && (!piece.bindings.empty() || !piece.morph_targets.empty());
}

void KeepShapes(const AssembledMesh& whole, std::vector<AssembledMesh>& pieces) {
  for (collision::Piece shape : whole.pieces) {
    if (!shape.part) continue;
    const std::uint32_t part = std::exchange(*shape.part, 0);
    const Vector pivot = Widen(whole.mesh.parts[part].pivot);
    for (Float3& position : shape.positions) position = Narrow(Widen(position) - pivot);
    shape.frame.origin = shape.frame.origin - pivot;
    pieces[part].pieces.push_back(std::move(shape));
  }
}

}  // namespace

std::vector<AssembledMesh> SplitByPart(const AssembledMesh& whole) {
  const CanonicalMesh& mesh = whole.mesh;
  std::vector<AssembledMesh> pieces(mesh.parts.size());
  std::vector<std::vector<std::uint32_t>> slots(pieces.size());
  for (const Surface& surface : mesh.surfaces) {
    CanonicalMesh& piece = pieces[surface.part].mesh;
    AddSurface(mesh, surface, slots[surface.part], piece, piece.surfaces);
  }
  for (std::size_t level = 0; level < mesh.authored_levels.size(); ++level) {
    for (const Surface& surface : mesh.authored_levels[level].surfaces) {
      CanonicalMesh& piece = pieces[surface.part].mesh;
      piece.authored_parts = {0};
      piece.authored_levels.resize(level + 1);
      AddSurface(mesh, surface, slots[surface.part], piece, piece.authored_levels.back().surfaces);
    }
  }
  KeepShapes(whole, pieces);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    CanonicalMesh& piece = pieces[i].mesh;
    if (piece.surfaces.empty()) continue;
    std::erase_if(piece.authored_levels, [](const AuthoredLevel& level) { return level.surfaces.empty(); });
    piece.parts = {
        {.name = mesh.parts[i].name, .axes = mesh.parts[i].axes, .properties = mesh.parts[i].properties}};
    piece.properties = mesh.properties;
    KeepVariants(mesh, slots[i], piece);
    KeepRig(mesh, mesh.parts[i], piece);
  }
  std::erase_if(pieces, [](const AssembledMesh& piece) { return piece.mesh.surfaces.empty(); });
  return pieces;
}

}  // namespace galley::mesh
