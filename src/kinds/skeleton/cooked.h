// Between a canonical skeleton and a cooked one.
#pragma once

#include "galley/result.h"
#include "geometry/affine.h"
#include "kinds/skeleton/canonical.h"

namespace galley {

/// `axes` L `axes`^-1, where `axes` only swaps and negates. It is linear, so it serves tangents too.
JointTransform WithAxes(const JointTransform& local, const Affine& axes);

/// Whether every parent comes before its children, and the counts fit a cooked file.
Status CheckSkeleton(const CanonicalSkeleton& skeleton);

Result<Bytes> CookSkeleton(const CanonicalSkeleton& skeleton, const Space& space);

/// Returns the joints and weights back in canonical space, without their custom properties.
Result<CanonicalSkeleton> DecodeSkeleton(ByteSpan cooked);

}  // namespace galley
