// Samples a cooked animation clip in place. The clip's skeleton is in its reference slot 0. The manual is
// docs/animation.md.
#pragma once

#include "galley/skeleton_view.h"

namespace galley {

/// A view does not own its bytes, which must outlive it. It keeps no state between samples, so one view
/// serves any number of characters and threads. Only a failure to open allocates.
class ClipView {
 public:
  static constexpr std::string_view kKind = "animation";

  /// Checks the header and every track, and fails if the bytes are damaged.
  static Result<ClipView> Open(ByteSpan bytes);

  Space GetSpace() const;

  /// Returns the clip's length in seconds. It is zero for a single pose.
  float Duration() const;

  /// Return the numbers of joints and morph weights in the clip's skeleton.
  std::uint32_t JointCount() const;
  std::uint32_t WeightCount() const;

  /// Writes the whole pose at `time`, in seconds. Each joint's transform is relative to its parent. A time
  /// outside the clip gives the pose at the nearer end. If a span is too short, the joints or weights that do
  /// not fit are left out.
  void Sample(const SkeletonView& skeleton, float time, std::span<JointTransform> joints,
              std::span<float> weights = {}) const {
    skeleton.RestPose(joints, weights);
    Sample(time, joints, weights);
  }

  /// Writes only the values that the clip animates, which are the same ones at every time. This saves copying
  /// the rest pose, but the spans must already hold it, or an earlier sample of this clip.
  void Sample(float time, std::span<JointTransform> joints, std::span<float> weights = {}) const;

  /// Returns the joint whose movement the cook took out of the pose as root motion, if there is one.
  std::optional<std::uint32_t> RootMotionJoint() const;

  /// Returns how far the model has moved and turned by `time`, relative to where it stood at time zero. It is
  /// the identity for a clip with no root motion.
  JointTransform RootMotion(float time) const;

 private:
  explicit ClipView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
