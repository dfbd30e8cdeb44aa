// Other people's programs: finding one, and running it to its end.
#pragma once

#include <functional>
#include <map>

#include "platform/process.h"

namespace galley {

/// Whether it is a file that this process may run. On Windows no script is, not even a batch file.
bool CanRun(const DiskPath& path);

/// `path` if that can be run, or on Windows `path` and ".exe".
std::optional<DiskPath> ProgramAt(const DiskPath& path);

/// The first program of that name in the absolute folders of PATH.
std::optional<DiskPath> FindOnPath(const std::string& name);

/// What the environment variable names if it is set, else the first `name` on PATH. Nothing if that is not a
/// file that can be run.
std::optional<DiskPath> FindProgram(const std::string& name, const std::string& variable);

struct ProgramCall {
  DiskPath program;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;  ///< Changes to this process's. An empty value unsets.
  std::optional<std::chrono::seconds> time_limit;  ///< After which it is killed.
  std::optional<DiskPath> folder;                  ///< Its working folder, if not this process's.
  std::optional<ByteSize> memory_limit;

  /// Asked about every 50 ms, and the program is killed once it is true. Its own time does not count against
  /// the limit.
  std::function<bool()> is_cancelled;
};

struct ProgramResult {
  ProcessEnd end;
  bool succeeded = false;
  bool timed_out = false;
  std::string output;  ///< The last of its standard output and error.
};

/// The program shares this process's limits, and dies with the calling thread, or on Windows with this
/// process. Whatever it has started ends when it does.
Result<ProgramResult> RunProgram(const ProgramCall& call);

}  // namespace galley
