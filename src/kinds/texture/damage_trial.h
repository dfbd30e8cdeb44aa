// Finds out, by trying it, whether block compression would visibly damage a picture.
#pragma once

#include "kinds/texture/encode.h"
#include "kinds/texture/settings.h"

namespace galley {

/// Only a small picture, or one drawn in a few colours, is ever found damaged: any other would cost too much
/// to keep exact, and has detail that hides the errors. `picture` is prepared, and its invisible texels are
/// filled.
template <typename P>
Result<bool> WouldBeDamaged(const BasicImage<P>& picture, const Encoding& encoding,
                            const TextureSettings& settings);

}  // namespace galley
