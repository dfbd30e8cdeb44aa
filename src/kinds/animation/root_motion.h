// Moves a joint's travel out of a clip's pose, and back in. All in canonical space.
#pragma once

#include "kinds/animation/compress.h"

namespace galley::animation {

struct RootMotionChoice {
  bool lifts = false;  ///< Also takes movement along the up axis.
  bool turns = false;  ///< Also takes turning about it.
  std::string joint;   ///< Empty for the joint that moves with the most joints below it.
};

/// Leaves `clip` in place, so that the motion applied to its pose gives what it was. Nothing if no joint
/// moves.
Result<std::optional<RootMotion>> ExtractRootMotion(CanonicalClip& clip, const RootMotionChoice& choice,
                                                    const ErrorBound& bound);

void RestoreRootMotion(CanonicalClip& clip, const RootMotion& motion);

}  // namespace galley::animation
