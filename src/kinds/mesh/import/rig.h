// Which of a model's nodes are joints, and its skeleton and clips in canonical space.
#pragma once

#include "galley/result.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

struct Rig {
  struct Clip {
    std::string name;  ///< Unique.
    float duration = 0;
    std::vector<Track> tracks;
  };

  CanonicalSkeleton skeleton;
  std::vector<Clip> clips;
  std::vector<std::optional<std::uint32_t>> joint_of_node;

  /// A model in which nothing can move has none.
  bool IsEmpty() const { return skeleton.joints.empty() && skeleton.weights.empty(); }
};

/// Joints are the bones, the empty nodes under them, whatever a clip moves, and all their ancestors. The
/// file's unit goes into translations, so that it adds no scale.
Result<Rig> BuildRig(const SourceModel& model);

/// Says for each node whether it is a bone, an empty node right below one, or an object that a clip moves.
std::vector<bool> FindMovingNodes(const SourceModel& model);

/// Returns for each node the transform from its space, at rest, to canonical space.
std::vector<Affine> WorldTransforms(const SourceModel& model);

/// Says for each node whether any surface is its own.
std::vector<bool> NodesWithSurfaces(const SourceModel& model);

/// The morph targets' final names.
std::vector<std::string> NameMorphTargets(const SourceModel& model);

/// What a node at rest does to its children.
Affine LocalTransformOf(const SourceNode& node);

/// Refuses a transform that floats cannot hold.
Status CheckTransform(const SourceNode& node, const Affine& transform);

}  // namespace galley::mesh
