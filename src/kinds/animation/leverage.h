// How far an error in one track can move a point in model space.
#pragma once

#include "kinds/animation/curve.h"

namespace galley::animation {

/// A joint that is shrunk or flattened further than this is measured as if it were not. At no size, no point
/// of it is a metre away.
inline constexpr double kMostShrinking = 256;

/// Each is an upper bound, over the whole clip, the joint and all below it.
struct Leverage {
  double translation = 1;  ///< Metres for each unit.
  double rotation = 1;     ///< Metres for each radian.
  double scale = 1;        ///< Metres for each unit.
  double size = 1;         ///< The joint's own scale in model space.

  double Of(Channel channel) const {
    return IsRotation(channel) ? rotation : channel == Channel::kScale ? scale : translation;
  }
};

/// For each joint, when error is measured `distance` metres from every joint.
std::vector<Leverage> MeasureLeverage(const CanonicalClip& clip, double distance);

}  // namespace galley::animation
