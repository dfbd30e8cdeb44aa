// Plays a cooked clip beside its source, and measures how far apart they get in model space.
#pragma once

#include "galley/clip_view.h"
#include "kinds/animation/leverage.h"

namespace galley::animation {

/// The error between the times that are measured can exceed theirs by no more than this share.
inline constexpr double kUnmeasuredShare = 0.06;

/// What it is given must outlive it.
class ErrorMeter {
 public:
  ErrorMeter(const CanonicalSkeleton& skeleton, std::span<const Curve> curves,
             std::span<const Leverage> leverage, double distance);

  /// False if every track has times of its own, or few of many joints move: measuring would then take far
  /// longer than the clip's size suggests.
  bool IsAffordable() const { return !times_.empty(); }

  /// For each joint, the furthest that a point within `distance` of it strays.
  std::vector<double> Measure(const ClipView& clip) const;

 private:
  std::vector<JointTransform> RestPose() const;
  void Pose(float time, std::span<JointTransform> pose) const;
  void AddTimesBetweenKeys(std::span<const float> keys);

  const CanonicalSkeleton& skeleton_;
  std::vector<const Curve*> curves_;
  std::span<const Leverage> leverage_;
  double distance_;
  std::vector<float> times_;
};

}  // namespace galley::animation
