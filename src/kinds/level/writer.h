#pragma once

#include "kinds/level/canonical.h"

namespace galley::level {

/// Returns the cooked level, in the axes of `space`.
Result<Bytes> WriteLevel(const CanonicalLevel& level, const Space& space);

}  // namespace galley::level
