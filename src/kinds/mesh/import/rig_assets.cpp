#include "kinds/mesh/import/rig_assets.h"

namespace galley::mesh {

Result<Reference> AddRig(ImportContext& context, Rig rig, RigUse use) {
  const bool is_main = use == RigUse::kAlone && rig.clips.empty();
  const Reference skeleton{.kind = Kind(kSkeletonKind), .name = is_main ? "" : "skeleton"};
  context.Add({.kind = skeleton.kind, .name = skeleton.name, .product = Pack(rig.skeleton)});
  for (Rig::Clip& clip : rig.clips) {
    ImportedAsset asset{.kind = Kind(kAnimationKind),
                        .product = Pack(CanonicalClip{rig.skeleton, clip.duration, std::move(clip.tracks)}),
                        .references = {skeleton}};
    if (use == RigUse::kAlone && &clip == &rig.clips.front()) context.Add(asset);
    asset.name = clip.name;
    context.Add(std::move(asset));
  }
  return skeleton;
}

}  // namespace galley::mesh
