#include "platform/program.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "platform/posix/children.h"
#include "platform/posix/descriptor.h"
#include "platform/system.h"

namespace galley {
namespace {

constexpr std::size_t kMostOutput = 16384;
constexpr std::chrono::milliseconds kCancelInterval{50};
constexpr int kMostLastReads = 64;

/// Leaves the process to be waited for, so that its number still names its group.
bool HasEnded(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

enum class PipeState : std::uint8_t { kHadOutput, kQuiet, kClosed };

PipeState ReadSome(int pipe, std::chrono::milliseconds timeout, std::string& output) {
  pollfd waited{pipe, POLLIN, 0};
  if (poll(&waited, 1, static_cast<int>(timeout.count())) <= 0) return PipeState::kQuiet;
  std::array<char, kMostOutput> block{};
  const ssize_t count = read(pipe, block.data(), block.size());
  if (count <= 0) return count < 0 && errno == EINTR ? PipeState::kQuiet : PipeState::kClosed;
  output.append(block.data(), static_cast<std::size_t>(count));
  if (output.size() > kMostOutput) output.erase(0, output.size() - kMostOutput);
  return PipeState::kHadOutput;
}

/// The end of the output is not the end of the program: a server that it started may hold the pipe open.
void AwaitEnd(pid_t pid, int pipe, const ProgramCall& call, ProgramResult& result) {
  using Clock = std::chrono::steady_clock;
  Clock::duration waited{};
  PipeState state = PipeState::kQuiet;
  while (!HasEnded(pid)) {
    result.timed_out = call.time_limit && waited >= *call.time_limit;
    if (result.timed_out || (call.is_cancelled && call.is_cancelled())) return;
    const Clock::time_point before = Clock::now();
    if (state == PipeState::kClosed) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    } else {
      state = ReadSome(pipe, kCancelInterval, result.output);
    }
    waited += Clock::now() - before;
  }
}

}  // namespace

bool CanRun(const DiskPath& path) {
  const Result<FileInfo> info = StatFile(path);
  return info && info->type == FileType::kFile && access(path.Text().c_str(), X_OK) == 0;
}

std::optional<DiskPath> FindOnPath(const std::string& name) {
  const std::string folders = EnvironmentVariable("PATH").value_or("") + ':';
  for (std::size_t at = 0, end = 0; (end = folders.find(':', at)) != std::string::npos; at = end + 1) {
    // A relative folder would let a project supply the program.
    const DiskPath path = DiskPath(folders.substr(at, end - at)) / name;
    if (path.Text().starts_with('/') && CanRun(path)) return path;
  }
  return std::nullopt;
}

Result<ProgramResult> RunProgram(const ProgramCall& call) {
  std::vector<std::string> arguments = call.arguments;
  arguments.insert(arguments.begin(), call.program.Text());
  std::vector<std::string> environment = posix::ChangedEnvironment(call.environment);
  const std::vector<char*> argv = posix::PointersTo(arguments);
  const std::vector<char*> envp = posix::PointersTo(environment);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return posix::LastError("start", call.program);
  const posix::Descriptor ours(ends[0]);
  posix::Descriptor theirs(ends[1]);

  // Not posix_spawn, which cannot tie the child's life to ours.
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) return posix::LastError("start", call.program);
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    if (call.memory_limit) LimitOwnMemory(*call.memory_limit);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(theirs.Number(), STDOUT_FILENO);
    dup2(theirs.Number(), STDERR_FILENO);
    if (getppid() == parent && (!call.folder || chdir(call.folder->Text().c_str()) == 0))
      execve(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  theirs = posix::Descriptor();
  // Either process may get here first.
  setpgid(pid, pid);
  ProgramResult result;
  AwaitEnd(pid, ours.Number(), call, result);
  kill(-pid, SIGKILL);
  kill(pid, SIGKILL);
  for (int reads = 0;
       reads < kMostLastReads && ReadSome(ours.Number(), {}, result.output) == PipeState::kHadOutput;)
    ++reads;
  result.end = posix::Reap(pid);
  result.succeeded = result.end.cause == ProcessEnd::Cause::kExited && result.end.exit_code == 0;
  return result;
}

}  // namespace galley
