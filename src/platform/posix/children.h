// What both ways of running a child process need.
#pragma once

#include <sys/types.h>

#include "platform/process.h"

namespace galley::posix {

/// A list for exec: a pointer into each, then null.
std::vector<char*> PointersTo(std::vector<std::string>& texts);

/// Waits until the child has ended.
ProcessEnd Reap(pid_t pid);

}  // namespace galley::posix
