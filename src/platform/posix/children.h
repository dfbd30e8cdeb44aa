// What both ways of running a child process need.
#pragma once

#include <sys/types.h>

#include <map>

#include "platform/process.h"

namespace galley::posix {

/// A list for exec: a pointer into each, then null.
std::vector<char*> PointersTo(std::vector<std::string>& texts);

/// This process's environment as NAME=VALUE entries, with `changes` made. An empty value unsets a name.
std::vector<std::string> ChangedEnvironment(const std::map<std::string, std::string>& changes);

/// Waits until the child has ended.
ProcessEnd Reap(pid_t pid);

}  // namespace galley::posix
