#pragma once

#include "steps/kind_module.h"

namespace galley {

/// It has no importer: the image importer gives this kind to an HDR picture that is twice as wide as it is
/// tall.
KindModule MakeEnvironmentModule();

}  // namespace galley
