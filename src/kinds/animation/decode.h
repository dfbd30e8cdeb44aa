// From cooked clips back to canonical ones, for export.
#pragma once

#include "kinds/animation/curve.h"
#include "kinds/skeleton/cooked.h"

namespace galley {

/// In canonical space, with root motion put back. Tracks are stepped or linear, and valid as glTF. What stays
/// at rest has none, so there may be none at all. `skeleton` is the clip's own, from DecodeSkeleton.
Result<CanonicalClip> DecodeClip(ByteSpan cooked, const CanonicalSkeleton& skeleton);

/// Repeats the last key of a stepped or linear track at `time`, unless it lasts that long already.
void HoldUntil(Track& track, float time);

namespace animation {

/// The tracks as they are stored, in the engine's space.
Result<std::vector<Curve>> ReadCurves(ByteSpan cooked);

}  // namespace animation
}  // namespace galley
