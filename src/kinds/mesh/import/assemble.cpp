#include "kinds/mesh/import/assemble.h"

#include <map>

#include "base/try.h"
#include "kinds/mesh/import/bake.h"
#include "kinds/mesh/import/binding.h"
#include "kinds/mesh/import/unique_names.h"

namespace galley::mesh {
namespace {

/// An object that rests at no size and grows in a clip is baked at its full size, or its shape would be lost.
void UnhideScales(SourceModel& model) {
  constexpr float kHidden = 0.01F;
  for (const SourceClip& clip : model.clips) {
    for (const Track& track : clip.tracks) {
      if (track.channel != TrackChannel::kScale) continue;
      auto* rest = std::get_if<JointTransform>(&model.nodes[track.target].local);
      const float largest = std::ranges::max(track.values);
      for (float& scale : rest != nullptr ? rest->scale : std::span<float>()) {
        if (std::abs(scale) < kHidden * largest) scale = largest;
      }
    }
  }
}

std::vector<Affine> WorldTransforms(const SourceModel& model) {
  std::vector<Affine> worlds;
  for (const SourceNode& node : model.nodes)
    worlds.push_back((node.parent ? worlds[IndexOf(*node.parent)] : model.space) * LocalTransformOf(node));
  return worlds;
}

/// Returns each node's part, or that of its nearest ancestor.
Result<std::vector<std::optional<std::uint32_t>>> AddParts(const SourceModel& model,
                                                           std::span<const Affine> worlds, const Rig& rig,
                                                           CanonicalMesh& mesh) {
  std::vector<bool> has_surfaces(model.nodes.size());
  for (const SourceSurface& surface : model.surfaces) has_surfaces[IndexOf(surface.node)] = true;
  std::vector<std::optional<std::uint32_t>> part_of(model.nodes.size());
  std::vector<std::optional<std::uint32_t>> joint_of = rig.joint_of_node;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    if (node.parent) part_of[i] = part_of[IndexOf(*node.parent)];
    if (node.parent && !joint_of[i]) joint_of[i] = joint_of[IndexOf(*node.parent)];
    if (node.role != NodeRole::kObject && !has_surfaces[i]) continue;
    GALLEY_TRY(CheckTransform(node, worlds[i]));
    mesh.parts.push_back({.parent = part_of[i], .joint = joint_of[i]});
    mesh.parts.back().SetFrame(worlds[i]);
    part_of[i] = static_cast<std::uint32_t>(names.size());
    names.push_back(node.name);
  }
  names = UniqueNames(std::move(names), "part");
  for (std::size_t i = 0; i < names.size(); ++i) mesh.parts[i].name = std::move(names[i]);
  return part_of;
}

}  // namespace

Result<CanonicalMesh> AssembleMesh(SourceModel model, const Rig& rig,
                                   std::span<const std::string> material_names) {
  CanonicalMesh mesh{.has_skeleton = !rig.IsEmpty()};
  UnhideScales(model);
  const std::vector<Affine> worlds = WorldTransforms(model);
  GALLEY_ASSIGN(const auto part_of, AddParts(model, worlds, rig, mesh));
  for (std::string& name : NameMorphTargets(model)) {
    const SourceMorphTarget& target = model.morph_targets[mesh.morph_targets.size()];
    mesh.morph_targets.push_back({std::move(name), part_of[IndexOf(target.node)].value_or(0), target.weight});
  }

  Binder binder(model, worlds, rig);
  std::map<std::size_t, std::uint32_t> slot_of_material;
  for (SourceSurface& source : model.surfaces) {
    const Result<Affine> transform = rig.skeleton.joints.empty()
                                         ? Result<Affine>(worlds[IndexOf(source.node)] * source.offset)
                                         : binder.Bind(source);
    const Status baked = transform ? BakeTransform(source.surface, *transform) : transform.GetError();
    if (!baked) return Within(source.place, baked.GetError());
    const auto [slot, is_new] =
        slot_of_material.emplace(source.material, static_cast<std::uint32_t>(mesh.material_slots.size()));
    if (is_new) mesh.material_slots.push_back(material_names[source.material]);
    source.surface.material_slot = slot->second;
    source.surface.part = part_of[IndexOf(source.node)].value_or(0);
    mesh.surfaces.push_back(std::move(source.surface));
  }
  mesh.bindings = binder.TakeBindings();
  return mesh;
}

}  // namespace galley::mesh
