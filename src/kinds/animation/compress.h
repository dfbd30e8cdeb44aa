// Shares one bound on error in model space among a clip's tracks.
#pragma once

#include "galley/job.h"
#include "galley/result.h"
#include "kinds/animation/curve.h"

namespace galley::animation {

/// In metres.
struct ErrorBound {
  double error = 0.001;
  double distance = 1;  ///< From each joint, of the points that are held to it.
};

/// The model's own travel, taken out of `joint`.
struct RootMotion {
  std::uint32_t joint = 0;
  std::vector<Curve> curves;
  double reach = 1;  ///< Metres of error for each radian.
};

/// Of the bound, what goes to each of four tracks when root motion is extracted, and to each of its own two
/// when they are coded.
inline constexpr double kRootMotionShare = 0.04;

/// `clip` and `motion` are in canonical space. Warns if floats cannot meet the bound.
Result<Bytes> Compress(const CanonicalClip& clip, std::optional<RootMotion> motion, const ErrorBound& bound,
                       const Space& space, JobContext& context);

}  // namespace galley::animation
