// Reads a cooked skeleton in place. docs/animation.md has the byte layout.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "galley/bytes.h"
#include "galley/custom_properties.h"
#include "galley/result.h"
#include "galley/space.h"

namespace galley {

struct SkeletonJoint {
  std::string_view name;
  std::optional<std::uint32_t> parent;  ///< The index of the parent, which is always an earlier joint.
  JointTransform rest;                  ///< The joint's transform in the rest pose, relative to its parent.
  CustomProperties properties;          ///< What the artist wrote on the bone.
};

/// An animated number, which drives the mesh's morph target that has the same index.
struct SkeletonWeight {
  std::string_view name;
  float rest = 0;  ///< The value in the rest pose.
};

/// A view does not own its bytes, which must outlive it and the names that it returns. It is safe on any
/// thread, and only a failure to open allocates. An index must be below the matching count, which is asserted
/// unless galley is built with NDEBUG.
class SkeletonView {
 public:
  static constexpr std::string_view kKind = "skeleton";

  /// Checks every joint and weight, and fails if the bytes are damaged.
  static Result<SkeletonView> Open(ByteSpan bytes);

  Space GetSpace() const;

  std::uint32_t JointCount() const { return joint_count_; }
  SkeletonJoint Joint(std::uint32_t index) const;  ///< Parents come before their children.
  std::optional<std::uint32_t> FindJoint(std::string_view name) const;  ///< Searches linearly.

  std::uint32_t WeightCount() const { return weight_count_; }
  SkeletonWeight Weight(std::uint32_t index) const;  ///< The order is the mesh's order of morph targets.
  std::optional<std::uint32_t> FindWeight(std::string_view name) const;  ///< Searches linearly.

  /// Writes the rest pose. Each span is filled as far as both it and the skeleton reach.
  void RestPose(std::span<JointTransform> joints, std::span<float> weights = {}) const;

  /// Turns `pose`, in which each joint is relative to its parent, into matrices that are relative to the
  /// model. It converts as many joints as the skeleton has and both spans hold.
  void ToModelSpace(std::span<const JointTransform> pose, std::span<Matrix3x4> model) const;

 private:
  SkeletonView(ByteSpan bytes, std::uint32_t joints, std::uint32_t weights)
      : bytes_(bytes), joint_count_(joints), weight_count_(weights) {}

  ByteSpan bytes_;
  std::uint32_t joint_count_;
  std::uint32_t weight_count_;
};

}  // namespace galley
