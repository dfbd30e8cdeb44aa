// Gives every vertex of a rigged model its joints and weights.
#pragma once

#include <map>
#include <utility>

#include "kinds/mesh/import/rig.h"

namespace galley::mesh {

class Binder {
 public:
  /// `worlds` takes each node's space to the model's. All three must outlive this.
  Binder(const SourceModel& model, std::span<const Affine> worlds, const Rig& rig)
      : model_(model), worlds_(worlds), rig_(rig), unit_(Length(model.space.x)) {}

  /// Returns the transform that the surface must be baked with.
  Result<Affine> Bind(SourceSurface& source);

  /// Returns the largest share of its weight that a vertex has lost, for having more than kMaxInfluences
  /// joints, since this was last called.
  double TakeLostWeight() { return std::exchange(lost_weight_, 0); }

  std::vector<JointBinding> TakeBindings() { return std::move(bindings_); }

 private:
  Affine PlaceSkin(const SourceSkin& skin);
  Result<std::uint16_t> RigidBinding(const SourceSurface& source, const Affine& unbake);
  Result<std::uint16_t> BindingOf(NodeIndex joint, const Affine& to_joint);

  const SourceModel& model_;
  std::span<const Affine> worlds_;
  const Rig& rig_;
  double unit_;
  double lost_weight_ = 0;
  std::map<NodeIndex, Affine>
      bind_pose_;  ///< From a joint's space to the model's, in the skins placed so far.
  std::multimap<std::uint32_t, std::uint16_t> bindings_of_joint_;
  std::vector<JointBinding> bindings_;
};

}  // namespace galley::mesh
