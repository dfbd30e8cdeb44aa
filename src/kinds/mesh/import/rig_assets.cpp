#include "kinds/mesh/import/rig_assets.h"

#include "kinds/mesh/import/rebind.h"

namespace galley::mesh {

Reference OwnSkeletonOf(const ModelRig& rig) {
  const bool is_main = !rig.has_mesh && rig.clips.empty();
  return {.kind = Kind(kSkeletonKind), .name = is_main ? "" : "skeleton"};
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
    // A clip has no use for them, and need not cook again when one changes.
    for (CanonicalJoint& joint : canonical.skeleton.joints) joint.properties.clear();
    ImportedAsset asset{.kind = Kind(kAnimationKind),
                        .product = Pack(canonical),
                        .references = {character ? character->reference : own}};
    if (!rig.has_mesh && &clip == &rig.clips.front()) context.Add(asset);
    asset.name = clip.name;
    context.Add(std::move(asset));
  }
}

}  // namespace galley::mesh
