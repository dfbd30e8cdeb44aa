// A cooked skeleton, read in place. docs/animation.md has the byte layout.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"
#include "galley/space.h"

namespace galley {

struct SkeletonJoint {
  std::string_view name;
  std::optional<std::uint32_t> parent;  ///< Always an earlier joint.
  JointTransform rest;                  ///< Within its parent.
};

/// Drives the mesh's morph target of the same index.
struct SkeletonWeight {
  std::string_view name;
  float rest = 0;
};

/// The bytes must outlive the view and the names that it returns. Any thread; only a failure allocates.
class SkeletonView {
 public:
  static constexpr std::string_view kKind = "skeleton";

  static Result<SkeletonView> Open(ByteSpan bytes);

  Space GetSpace() const;

  std::uint32_t JointCount() const { return joint_count_; }
  SkeletonJoint Joint(std::uint32_t index) const;  ///< `index` must be below the count.
  std::optional<std::uint32_t> FindJoint(std::string_view name) const;

  std::uint32_t WeightCount() const { return weight_count_; }
  SkeletonWeight Weight(std::uint32_t index) const;  ///< `index` must be below the count.
  std::optional<std::uint32_t> FindWeight(std::string_view name) const;

  /// Fills as much of each as the skeleton has and the span holds.
  void RestPose(std::span<JointTransform> joints, std::span<float> weights = {}) const;

  /// From each joint's transform within its parent to its transform within the model, for as many joints as
  /// both spans hold.
  void ToModelSpace(std::span<const JointTransform> pose, std::span<Matrix3x4> model) const;

 private:
  SkeletonView(ByteSpan bytes, std::uint32_t joints, std::uint32_t weights)
      : bytes_(bytes), joint_count_(joints), weight_count_(weights) {}

  ByteSpan bytes_;
  std::uint32_t joint_count_;
  std::uint32_t weight_count_;
};

}  // namespace galley
