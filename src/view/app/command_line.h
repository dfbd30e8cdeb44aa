#pragma once

#include "view/app/options.h"

namespace galley::view {

ExitCode RunCommandLine(int argc, const char* const* argv);

}  // namespace galley::view
