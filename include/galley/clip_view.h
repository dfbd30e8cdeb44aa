// A cooked animation clip, sampled in place. Its reference slot 0 is its skeleton. See docs/animation.md.
#pragma once

#include "galley/skeleton_view.h"

namespace galley {

/// The bytes must outlive the view. It keeps no state between samples, so one view serves any number of
/// characters and threads. Only a failure to open allocates.
class ClipView {
 public:
  static constexpr std::string_view kKind = "animation";

  static Result<ClipView> Open(ByteSpan bytes);

  Space GetSpace() const;

  /// In seconds. Zero for a pose.
  float Duration() const;

  /// Those of its skeleton.
  std::uint32_t JointCount() const;
  std::uint32_t WeightCount() const;

  /// The whole pose at `time`, each joint within its parent. A time outside the clip gives its nearer end.
  /// What a span is too short to hold is left out.
  void Sample(const SkeletonView& skeleton, float time, std::span<JointTransform> joints,
              std::span<float> weights = {}) const {
    skeleton.RestPose(joints, weights);
    Sample(time, joints, weights);
  }

  /// Writes only what the clip moves from rest, and always the same parts. So the spans must hold the rest
  /// pose, or an earlier sample of this clip.
  void Sample(float time, std::span<JointTransform> joints, std::span<float> weights = {}) const;

  /// The joint whose travel the cook took out of the pose, if it did.
  std::optional<std::uint32_t> RootMotionJoint() const;

  /// Where the model has gone by `time`, seen from where it stood at time zero.
  JointTransform RootMotion(float time) const;

 private:
  explicit ClipView(ByteSpan bytes) : bytes_(bytes) {}

  ByteSpan bytes_;
};

}  // namespace galley
