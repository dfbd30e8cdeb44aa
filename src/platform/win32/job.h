#pragma once

#include "platform/program.h"
#include "platform/win32/handle.h"

namespace galley::win32 {

/// Whether the system would run this itself. It hands a batch file to cmd.exe, which takes arguments for
/// code.
bool HasProgramExtension(const DiskPath& path);

/// A process and all that it starts. They die with the object, or with this process however it ends.
class Job {
 public:
  /// `input` and `output` must be inheritable, and null stands for none. The process gets no other handle.
  static Result<Job> Start(const ProgramCall& call, HANDLE input, HANDLE output);

  /// Whether the first process has ended within `milliseconds`.
  bool Wait(DWORD milliseconds) const;

  /// Kills whatever still runs, waits for it to go, and returns the first process's exit code.
  DWORD End() const;

 private:
  Job(Handle job, Handle process) : job_(std::move(job)), process_(std::move(process)) {}

  Handle job_;
  Handle process_;
};

ProcessEnd ToProcessEnd(DWORD exit_code);

}  // namespace galley::win32
