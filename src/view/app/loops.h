// Each throws a Failure if it cannot go on.
#pragma once

#include "view/app/options.h"

namespace galley::view {

ExitCode RunHeadless(const Options& options);
ExitCode RunInWindow(const Options& options);

}  // namespace galley::view
