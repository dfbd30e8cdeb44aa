// FBX builds a node's transform from eleven factors: offsets, pivots, and rotations before and after its own.
// Here they become one translation, rotation and scale, of a frame that stands on the node's rotation pivot.
// So a lid that turns on its hinge has a joint at the hinge, and only that joint's rotation changes.
#pragma once

#include <functional>
#include <optional>

#include "geometry/trs.h"
#include "kinds/mesh/fbx/take.h"

namespace galley::mesh::fbx {

/// The three properties of a node that takes animate.
struct Pose {
  Vector translation;
  Vector degrees;
  Vector scale;
};

/// In the order of FBX's InheritType.
enum class ParentScale : std::uint8_t {
  kAlongOwnAxes,
  kInherited,
  kCancelled,  ///< Maya's "segment scale compensate", which its joints have by default.
};

struct Node {
  const Object* object = nullptr;
  std::optional<std::size_t> parent;
  Pose rest;
  ParentScale parent_scale = ParentScale::kInherited;
  std::string_view rotation_order = "xyz";
  Quaternion pre_rotation;
  Quaternion post_rotation;  ///< Inverted, as it applies.
  Vector rotation_offset;
  Vector rotation_pivot;
  Vector scaling_offset;
  Vector scaling_pivot;
  Affine
      geometric;  ///< From its mesh's space to the node's as the file has it. Children do not inherit this.

  /// From the node's space as the file has it, to its frame on the pivot.
  Affine ToFrame() const { return {.origin = rotation_pivot * -1}; }
};

/// Returns the nodes depth first, each before its children. A model that has several parents is an instance
/// under each, and so becomes several nodes. Fails on a cycle.
Result<std::vector<Node>> ReadNodes(const Document& document, JobContext& context);

/// The ancestors whose scale shapes the node's own transform.
std::vector<std::size_t> ScaleSources(std::span<const Node> nodes, std::size_t index);

struct LocalTransform {
  JointTransform parts;
  std::optional<Affine> sheared;  ///< The exact transform, if `parts` cannot hold it.

  /// Two joints can always hold it: an outer one that moves and undoes the parent's scale, and an inner one
  /// that turns and scales.
  JointTransform outer;
  JointTransform inner;
};

/// From a node's frame to its parent's. `pose_of` is asked for the node and its ScaleSources.
LocalTransform Evaluate(std::span<const Node> nodes, std::size_t index,
                        const std::function<Pose(std::size_t)>& pose_of);

}  // namespace galley::mesh::fbx
