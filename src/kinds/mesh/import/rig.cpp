#include "kinds/mesh/import/rig.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/import/unique_names.h"

namespace galley::mesh {
namespace {

JointTransform RestOf(const SourceNode& node) {
  const auto* parts = std::get_if<JointTransform>(&node.local);
  return parts != nullptr ? *parts : Decompose(std::get<Affine>(node.local));
}

std::span<float> NumbersOfChannel(JointTransform& transform, TrackChannel channel) {
  if (channel == TrackChannel::kRotation) return transform.rotation;
  return channel == TrackChannel::kScale ? transform.scale : transform.translation;
}

/// Exporters write a take for every scene, even one in which nothing moves.
bool Moves(const Track& track, const SourceModel& model) {
  constexpr float kNoise = 1e-5F;
  const bool is_weight = track.channel == TrackChannel::kWeight;
  JointTransform transform = is_weight ? JointTransform() : RestOf(model.nodes[track.target]);
  const std::span<const float> rest =
      is_weight ? std::span<const float>(&model.morph_targets[track.target].weight, 1)
                : NumbersOfChannel(transform, track.channel);
  const auto differs = [&](float sign) {
    for (std::size_t i = 0; i < track.values.size(); ++i) {
      const bool is_tangent = track.interpolation == Interpolation::kCubic && i / rest.size() % 3 != 1;
      const float still = is_tangent ? 0 : sign * rest[i % rest.size()];
      if (std::abs(track.values[i] - still) > kNoise * (1 + std::abs(still))) return true;
    }
    return false;
  };
  return differs(1) && (track.channel != TrackChannel::kRotation || differs(-1));
}

void MarkAncestors(const std::vector<SourceNode>& nodes, std::vector<bool>& marks) {
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (const auto parent = nodes[i].parent; parent && marks[i]) marks[IndexOf(*parent)] = true;
  }
}

bool HasUnweightedVertex(const SourceSurface& source) {
  std::vector<bool> is_weighted(source.surface.positions.size());
  for (const Influence& influence : source.influences) {
    if (influence.weight > 0) is_weighted[influence.vertex] = true;
  }
  return std::ranges::count(is_weighted, false) > 0;
}

std::vector<bool> ChooseJoints(const SourceModel& model) {
  const std::vector<SourceNode>& nodes = model.nodes;
  std::vector<bool> is_joint = FindMovingNodes(model);
  if (std::ranges::count(is_joint, true) == 0) return is_joint;

  // Every vertex needs a joint, so each tree that has surfaces gets one at its root.
  MarkAncestors(nodes, is_joint);
  std::vector<bool> is_rigid(nodes.size());
  for (const SourceSurface& surface : model.surfaces) {
    if (!surface.skin || HasUnweightedVertex(surface))
      surface.ForEachUse([&](const SurfaceUse& use) { is_rigid[IndexOf(use.node)] = true; });
  }
  MarkAncestors(nodes, is_rigid);
  for (std::size_t i = 0; i < nodes.size(); ++i)
    is_joint[i] = is_joint[i] || (is_rigid[i] && !nodes[i].parent);
  return is_joint;
}

/// The unit scales every translation. The turn, and any mirror, go into the roots.
class SpaceChange {
 public:
  explicit SpaceChange(const Affine& space)
      : space_(space),
        unit_(Length(space.x)),
        sign_(space.Mirrors() ? -1 : 1),
        turn_(Normalized(ToQuaternion(Decompose(space * Affine::Scaling(sign_ / unit_)).rotation))) {}

  /// It is linear, so it serves tangents as it does values.
  void Apply(TrackChannel channel, bool is_root, std::span<float> value) const {
    const Vector xyz{value[0], value[1], value[2]};
    if (channel == TrackChannel::kTranslation) {
      std::ranges::copy(Narrow(is_root ? space_.Direction(xyz) : xyz * unit_), value.begin());
    } else if (is_root && channel == TrackChannel::kScale) {
      std::ranges::copy(Narrow(xyz * sign_), value.begin());
    } else if (is_root) {
      std::ranges::copy(Narrow(turn_ * Quaternion{xyz, value[3]}), value.begin());
    }
  }

 private:
  Affine space_;
  double unit_;
  double sign_;
  Quaternion turn_;
};

Status AddJoints(const SourceModel& model, const SpaceChange& change, Rig& rig) {
  const std::vector<bool> is_joint = ChooseJoints(model);
  std::vector<CanonicalJoint>& joints = rig.skeleton.joints;
  std::vector<std::string> names;
  rig.joint_of_node.resize(model.nodes.size());
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    if (!is_joint[i]) continue;
    const SourceNode& node = model.nodes[i];
    GALLEY_TRY(CheckTransform(node, Affine::Scaling(Length(model.space.x)) * LocalTransformOf(node)));
    CanonicalJoint joint{.parent = node.parent ? rig.joint_of_node[IndexOf(*node.parent)] : std::nullopt,
                         .rest = RestOf(node),
                         .properties = node.properties};
    joint.rest.rotation = Narrow(Normalized(ToQuaternion(joint.rest.rotation)));
    for (const TrackChannel channel :
         {TrackChannel::kTranslation, TrackChannel::kRotation, TrackChannel::kScale})
      change.Apply(channel, !joint.parent, NumbersOfChannel(joint.rest, channel));
    rig.joint_of_node[i] = static_cast<std::uint32_t>(joints.size());
    joints.push_back(std::move(joint));
    names.push_back(node.name);
  }
  if (joints.size() > kMaxJoints)
    return Unsupported(fmt::format("the model has more than {} joints", kMaxJoints),
                       "export it as several models");
  names = UniqueNames(std::move(names), "joint");
  for (std::size_t i = 0; i < joints.size(); ++i) joints[i].name = std::move(names[i]);
  return {};
}

Rig::Clip ConvertClip(const SourceClip& source, const SpaceChange& change, const Rig& rig) {
  Rig::Clip clip{.duration = source.duration};
  for (Track track : source.tracks) {
    if (track.channel != TrackChannel::kWeight) {
      const std::optional<std::uint32_t> joint = rig.joint_of_node[track.target];
      if (!joint) continue;
      track.target = *joint;
      const std::size_t size = ComponentsOf(track.channel);
      for (std::size_t at = 0; at < track.values.size(); at += size)
        change.Apply(track.channel, !rig.skeleton.joints[*joint].parent,
                     std::span(track.values).subspan(at, size));
    }
    clip.tracks.push_back(std::move(track));
  }
  return clip;
}

}  // namespace

Result<Rig> BuildRig(const SourceModel& model) {
  Rig rig;
  const SpaceChange change(model.space);
  GALLEY_TRY(AddJoints(model, change, rig));
  const bool has_moving_weights = std::ranges::any_of(model.clips, [&](const SourceClip& clip) {
    return std::ranges::any_of(clip.tracks, [&](const Track& track) {
      return track.channel == TrackChannel::kWeight && Moves(track, model);
    });
  });
  if (rig.skeleton.joints.empty() && !has_moving_weights) return rig;
  for (std::string& name : NameMorphTargets(model))
    rig.skeleton.weights.push_back(
        {std::move(name), model.morph_targets[rig.skeleton.weights.size()].weight});

  std::vector<std::string> names;
  for (const SourceClip& clip : model.clips) names.push_back(clip.name);
  names = UniqueNames(std::move(names), "clip");
  for (std::size_t i = 0; i < names.size(); ++i) {
    rig.clips.push_back(ConvertClip(model.clips[i], change, rig));
    rig.clips.back().name = std::move(names[i]);
  }
  return rig;
}

std::vector<bool> FindMovingNodes(const SourceModel& model) {
  const std::vector<SourceNode>& nodes = model.nodes;
  const std::vector<bool> has_surfaces = NodesWithSurfaces(model);
  std::vector<bool> is_joint(nodes.size());
  for (const SourceSkin& skin : model.skins) {
    for (const NodeIndex joint : skin.joints) is_joint[IndexOf(joint)] = true;
  }
  std::vector<bool> matters = has_surfaces;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto parent = nodes[i].parent;
    const bool is_socket =
        parent && is_joint[IndexOf(*parent)] && nodes[i].role == NodeRole::kObject && !has_surfaces[i];
    is_joint[i] = is_joint[i] || nodes[i].role == NodeRole::kJoint || is_socket;
    matters[i] = matters[i] || is_joint[i] || nodes[i].role == NodeRole::kObject;
  }
  // A camera that moves is no reason to skin a scene.
  MarkAncestors(nodes, matters);
  for (const SourceClip& clip : model.clips) {
    for (const Track& track : clip.tracks) {
      if (track.channel == TrackChannel::kWeight || is_joint[track.target]) continue;
      is_joint[track.target] = matters[track.target] && Moves(track, model);
    }
  }
  return is_joint;
}

std::vector<Affine> WorldTransforms(const SourceModel& model) {
  std::vector<Affine> worlds;
  worlds.reserve(model.nodes.size());
  for (const SourceNode& node : model.nodes)
    worlds.push_back((node.parent ? worlds[IndexOf(*node.parent)] : model.space) * LocalTransformOf(node));
  return worlds;
}

std::vector<bool> NodesWithSurfaces(const SourceModel& model) {
  std::vector<bool> has_surfaces(model.nodes.size());
  for (const SourceSurface& surface : model.surfaces)
    surface.ForEachUse([&](const SurfaceUse& use) { has_surfaces[IndexOf(use.node)] = true; });
  return has_surfaces;
}

std::vector<std::string> NameMorphTargets(const SourceModel& model) {
  std::vector<std::string> names;
  for (const SourceMorphTarget& target : model.morph_targets) names.push_back(target.name);
  return UniqueNames(std::move(names), "target");
}

Affine LocalTransformOf(const SourceNode& node) {
  const auto* parts = std::get_if<JointTransform>(&node.local);
  return parts != nullptr ? ToAffine(*parts) : std::get<Affine>(node.local);
}

Status CheckTransform(const SourceNode& node, const Affine& transform) {
  if (FitsFloat(transform)) return {};
  return Within(node.place, Invalid("its transform is NaN or infinite",
                                    "reset the object's transform, then export again"));
}

}  // namespace galley::mesh
