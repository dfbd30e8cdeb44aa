#include "platform/program.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "platform/posix/descriptor.h"
#include "platform/posix/process_end.h"
#include "platform/system.h"

namespace galley {
namespace {

constexpr std::size_t kMostOutput = 16384;

bool CanRun(const DiskPath& path) {
  const Result<FileInfo> info = StatFile(path);
  return info && info->type == FileType::kFile && access(path.Text().c_str(), X_OK) == 0;
}

std::vector<std::string> ChangedEnvironment(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) entries.push_back((name + '=').append(value));
  }
  return entries;
}

std::vector<char*> PointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// False if the time ran out.
bool ReadOutput(int pipe, std::optional<std::chrono::seconds> limit, std::string& output) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::array<char, 4096> block{};
  while (!limit || Clock::now() - start < *limit) {
    pollfd waited{pipe, POLLIN, 0};
    if (poll(&waited, 1, 1000) <= 0) continue;
    const ssize_t count = read(pipe, block.data(), block.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return true;
    if (count > 0) output.append(block.data(), static_cast<std::size_t>(count));
    if (output.size() > kMostOutput) output.erase(0, output.size() - kMostOutput);
  }
  return false;
}

}  // namespace

std::optional<DiskPath> FindProgram(const std::string& name, const std::string& variable) {
  const std::string wanted = EnvironmentVariable(variable.c_str()).value_or(name);
  if (wanted.find('/') != std::string::npos)
    return CanRun(DiskPath(wanted)) ? std::optional(DiskPath(wanted)) : std::nullopt;
  const std::string folders = EnvironmentVariable("PATH").value_or("") + ':';
  for (std::size_t at = 0, end = 0; (end = folders.find(':', at)) != std::string::npos; at = end + 1) {
    // A relative folder would let a project supply the program.
    const DiskPath path = DiskPath(folders.substr(at, end - at)) / wanted;
    if (path.Text().starts_with('/') && CanRun(path)) return path;
  }
  return std::nullopt;
}

Result<ProgramResult> RunProgram(const ProgramCall& call) {
  std::vector<std::string> arguments = call.arguments;
  arguments.insert(arguments.begin(), call.program.Text());
  std::vector<std::string> environment = ChangedEnvironment(call.environment);
  const std::vector<char*> argv = PointersTo(arguments);
  const std::vector<char*> envp = PointersTo(environment);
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
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(theirs.Number(), STDOUT_FILENO);
    dup2(theirs.Number(), STDERR_FILENO);
    if (getppid() == parent) execve(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  theirs = posix::Descriptor();
  ProgramResult result;
  if (!ReadOutput(ours.Number(), call.time_limit, result.output)) kill(pid, SIGKILL);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  result.end = posix::ToProcessEnd(status);
  result.succeeded = status == 0;
  return result;
}

}  // namespace galley
