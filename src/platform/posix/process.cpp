#include "platform/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "platform/posix/children.h"
#include "platform/posix/descriptor.h"
#include "platform/stream_channel.h"
#include "platform/system.h"

namespace galley {
namespace {

using posix::Descriptor;

// A socket rather than a pipe, since only a socket can be written to without risking SIGPIPE.
class SocketChannel final : public StreamChannel {
 public:
  explicit SocketChannel(Descriptor socket) : socket_(std::move(socket)) {}

  bool Poll(std::chrono::milliseconds timeout) override {
    pollfd waited{socket_.Number(), POLLIN, 0};
    return poll(&waited, 1, static_cast<int>(timeout.count())) > 0;
  }

 private:
  bool SendAll(ByteSpan bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = send(socket_.Number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    return true;
  }

  bool ReceiveAll(std::span<std::uint8_t> bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = recv(socket_.Number(), bytes.data(), bytes.size(), 0);
      if (count == 0 || (count < 0 && errno != EINTR)) return false;
      if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
    return true;
  }

  Descriptor socket_;
};

class PosixChild final : public ChildProcess {
 public:
  PosixChild(pid_t pid, Descriptor socket) : pid_(pid), channel_(std::move(socket)) {}
  PosixChild(const PosixChild&) = delete;
  PosixChild& operator=(const PosixChild&) = delete;
  ~PosixChild() override {
    if (pid_ > 0) KillAndReap();
  }

  Channel& GetChannel() override { return channel_; }

  ProcessEnd WaitForEnd() override { return KillAndReap(); }

 private:
  // A process that is already on its way out keeps the status that it had. Its group has whatever it started.
  ProcessEnd KillAndReap() {
    kill(-pid_, SIGKILL);
    return posix::Reap(std::exchange(pid_, 0));
  }

  pid_t pid_;
  SocketChannel channel_;
};

/// As a program starts, glibc chooses versions of sin, exp, pow and the like that use fused multiply-add if
/// the CPU has it. Those round differently. The libraries in a worker build their filters and windows from
/// these functions, so the worker is started with that choice switched off. Any other C library ignores the
/// variable.
std::vector<std::string> EnvironmentWithPortableMath() {
  const std::optional<std::string> others = EnvironmentVariable("GLIBC_TUNABLES");
  return posix::ChangedEnvironment(
      {{"GLIBC_TUNABLES", (others ? *others + ':' : "") + "glibc.cpu.hwcaps=-FMA,-FMA4"}});
}

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::Start(const DiskPath& program,
                                                          const std::vector<std::string>& arguments) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return posix::LastError("start", program);
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);

  std::vector<std::string> words = arguments;
  words.insert(words.begin(), program.Text());
  const std::vector<char*> argv = posix::PointersTo(words);
  std::vector<std::string> environment = EnvironmentWithPortableMath();
  const std::vector<char*> envp = posix::PointersTo(environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.Number(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  // In a group of its own, a child does not get the Ctrl-C that its parent means to handle.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t pid = 0;
  const int failure = posix_spawn(&pid, argv[0], &actions, &attributes, argv.data(), envp.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == 0) return std::make_unique<PosixChild>(pid, std::move(ours));
  errno = failure;
  return posix::LastError("start", program);
}

std::unique_ptr<Channel> ConnectToParent() {
  struct stat status {};
  if (fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode)) return nullptr;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  return std::make_unique<SocketChannel>(Descriptor(STDIN_FILENO));
}

void SetOwnVariable(const char* name, const char* value) {
  setenv(name, value, 1);  // NOLINT(concurrency-mt-unsafe)
}

void LimitOwnMemory([[maybe_unused]] ByteSize limit) {
  // The sanitizers reserve terabytes of address space, and cannot run under a limit.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  const rlimit bound{limit.bytes, limit.bytes};
  setrlimit(RLIMIT_DATA, &bound);
#endif
}

}  // namespace galley
