#pragma once

#include "platform/process.h"

namespace galley::posix {

/// `status` is from waitpid.
ProcessEnd ToProcessEnd(int status);

}  // namespace galley::posix
