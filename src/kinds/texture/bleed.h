// Gives invisible texels the colour of visible ones, so that a GPU's filter finds no dark rim around a
// cut-out.
#pragma once

#include "codecs/resample.h"
#include "galley/job.h"

namespace galley {

/// Changes only the colour of texels whose alpha is zero, and nothing in a picture that has no other.
template <typename P>
void BleedColor(BasicImage<P>& picture, EdgeWrap wraps, JobContext& context);

}  // namespace galley
