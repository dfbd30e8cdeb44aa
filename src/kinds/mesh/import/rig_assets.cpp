#include "kinds/mesh/import/rig_assets.h"

#include <fmt/core.h>

#include "kinds/mesh/import/rebind.h"

namespace galley::mesh {
namespace {

ImportedAsset ClipAsset(CanonicalClip clip, const Reference& skeleton) {
  // A clip has no use for them, and need not cook again when one changes.
  for (CanonicalJoint& joint : clip.skeleton.joints) joint.properties.clear();
  return {.kind = Kind(kAnimationKind), .product = Pack(clip), .references = {skeleton}};
}

}  // namespace

Reference OwnSkeletonOf(const ModelRig& rig) {
  const bool is_main = !rig.has_mesh && rig.clips.empty();
  return {.kind = Kind(kSkeletonKind), .name = is_main ? "" : "skeleton"};
}

void MeasureMorphs(const CanonicalMesh& mesh, std::span<CanonicalWeight> weights) {
  for (const Surface& surface : mesh.surfaces) {
    for (const MorphDeltas& morph : surface.morphs) {
      if (morph.target >= weights.size()) continue;
      float& reach = weights[morph.target].reach;
      for (const Float3& delta : morph.positions)
        reach = std::max(reach, static_cast<float>(std::min(Length(Widen(delta)), 1e30)));
    }
  }
}

void AddObjectRig(ImportContext& context, const std::string& name, Rig rig) {
  const Reference skeleton{.kind = Kind(kSkeletonKind), .name = name};
  context.Add({.kind = skeleton.kind, .name = name, .product = Pack(rig.skeleton)});
  for (Rig::Clip& clip : rig.clips) {
    ImportedAsset asset = ClipAsset({rig.skeleton, clip.duration, std::move(clip.tracks)}, skeleton);
    asset.name = fmt::format("{}: {}", name, clip.name);
    context.Add(std::move(asset));
  }
}

void AddRig(ImportContext& context, ModelRig rig, const std::optional<Character>& character) {
  const Reference own = OwnSkeletonOf(rig);
  if (!character || rig.has_mesh)
    context.Add({.kind = own.kind, .name = own.name, .product = Pack(rig.skeleton)});
  std::optional<Rebinding> rebinding;
  if (character) rebinding.emplace(rig.skeleton, character->skeleton);
  for (Rig::Clip& clip : rig.clips) {
    CanonicalClip canonical{rig.skeleton, clip.duration, std::move(clip.tracks)};
    if (rebinding) canonical = rebinding->Apply(std::move(canonical));
    ImportedAsset asset = ClipAsset(std::move(canonical), character ? character->reference : own);
    if (!rig.has_mesh && &clip == &rig.clips.front()) context.Add(asset);
    asset.name = clip.name;
    context.Add(std::move(asset));
  }
}

}  // namespace galley::mesh
