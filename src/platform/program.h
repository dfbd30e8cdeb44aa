// Other people's programs: finding one, and running it to its end.
#pragma once

#include <map>

#include "platform/process.h"

namespace galley {

/// What the environment variable names if it is set, else the first `name` on PATH. Nothing if that is not a
/// file that can be run.
std::optional<DiskPath> FindProgram(const std::string& name, const std::string& variable);

struct ProgramCall {
  DiskPath program;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  ///< Changes to this process's. An empty value unsets.
  std::optional<std::chrono::seconds> time_limit;  ///< After which it is killed.
};

struct ProgramResult {
  ProcessEnd end;
  bool succeeded = false;
  std::string output;  ///< The last of its standard output and error.
};

/// The program shares this process's limits, and dies with the calling thread.
Result<ProgramResult> RunProgram(const ProgramCall& call);

}  // namespace galley
