// What a track is worth at any time, and tracks as straight lines between keys.
#pragma once

#include <functional>

#include "formats/animation/clip_layout.h"
#include "geometry/affine.h"
#include "kinds/animation/canonical.h"

namespace galley::animation {

using clip_layout::Channel;
using clip_math::Value;

/// Stepped or linear. Rotations are of unit length.
struct Curve {
  Channel channel = Channel::kTranslation;
  std::uint32_t target = 0;
  bool is_stepped = false;
  std::vector<float> times;
  std::vector<Value> values;
};

Channel CookedChannel(TrackChannel channel);

Value Get(const JointTransform& joint, Channel channel);
void Set(JointTransform& joint, Channel channel, const Value& value);

/// Root motion rests at no motion.
Value RestValue(const CanonicalSkeleton& skeleton, Channel channel, std::uint32_t target);

/// No rotation for one that has no length.
Value UnitRotation(const Value& rotation);

/// For rotations, the angle between them, a little short as it grows.
inline double Distance(Channel channel, const Value& a, const Value& b) {
  const bool turns = IsRotation(channel);
  const Value gap = clip_math::Mix(a, 1, b, turns && clip_math::Inner(a, b) < 0 ? 1 : -1);
  return std::sqrt(clip_math::Inner(gap, gap)) * (turns ? 2 : 1);
}

Value Evaluate(const Track& track, float time);
Value Evaluate(const Curve& curve, float time);

/// Points between which all of a track lies. Not for rotations.
std::vector<Value> Hull(const Track& track);

/// Follows `source`, which is smooth between `knots`, with as many more keys as `tolerance` needs.
Curve Trace(Channel channel, std::uint32_t target, std::span<const float> knots,
            const std::function<Value(float)>& source, double tolerance);

/// Exact unless the track is cubic.
Curve ToCurve(const Track& track, double tolerance);

/// Each rotation gets the sign that is nearer to the one before.
Track ToTrack(const Curve& curve);

/// See WithAxes.
void ChangeAxes(Curve& curve, const Affine& axes);

/// Sorts `times`, and keeps one of each.
void MakeRising(std::vector<float>& times);

}  // namespace galley::animation
