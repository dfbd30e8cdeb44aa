// FBX builds a node's transform from eleven factors: offsets, pivots, and rotations before and after its own.
// Here they become one translation, rotation and scale, of a frame that stands on the node's rotation pivot.
// So a lid that turns on its hinge has a joint at the hinge, and only that joint's rotation changes.
#pragma once

#include <functional>
#include <optional>

#include "geometry/trs.h"
#include "kinds/mesh/worker/assimp/fbx/document.h"

namespace galley::fbx {

/// The three properties that takes animate, in the order of kPoseProperties.
struct Pose {
  Vector translation;
  Vector degrees;
  Vector scale;
};

inline constexpr std::array<std::string_view, 3> kPoseProperties = {"Lcl Translation", "Lcl Rotation",
                                                                    "Lcl Scaling"};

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
  std::int64_t rotation_order = 0;
  Quaternion pre_rotation;
  Quaternion post_rotation;  ///< Inverted, as it applies.
  Vector rotation_offset;
  Vector rotation_pivot;
  Vector scaling_offset;
  Vector scaling_pivot;

  /// From the node's space as the file has it, to its frame on the pivot.
  Affine ToFrame() const { return {.origin = rotation_pivot * -1}; }

  /// From its mesh's space to the node's as the file has it. Children do not inherit this.
  Affine Geometric() const;
};

/// A node's children, as Assimp lists them.
std::vector<const Object*> ChildrenOf(const Object& object);

/// Depth first, each before its children. Fails on a cycle.
Result<std::vector<Node>> ReadNodes(const Document& document);

/// The ancestors whose scale shapes the node's own transform.
std::vector<std::size_t> ScaleSources(std::span<const Node> nodes, std::size_t index);

struct LocalTransform {
  JointTransform parts;
  std::optional<Affine> sheared;  ///< The exact transform, if `parts` cannot hold it.
};

/// From a node's frame to its parent's. `pose_of` is asked for the node and its ScaleSources.
LocalTransform Evaluate(std::span<const Node> nodes, std::size_t index,
                        const std::function<Pose(std::size_t)>& pose_of);

}  // namespace galley::fbx
