#include "platform/system.h"

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "platform/posix/control_groups.h"
#include "platform/posix/descriptor.h"

namespace galley {
namespace {

std::atomic<bool> interrupted = false;

void OnInterrupt(int /*signal*/) {
  interrupted = true;
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
}

}  // namespace

unsigned UsableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
  return static_cast<unsigned>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
}

void* AllocatePages(std::size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void FreePages(void* pages, std::size_t size) {
  munmap(pages, size);
}

void MakeThreadPatient() {
  const sched_param parameters{};
  sched_setscheduler(0, SCHED_BATCH, &parameters);
}

std::chrono::milliseconds CoarseTime() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) +
         std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::nanoseconds(now.tv_nsec));
}

ByteSize UsableMemory() {
  const ByteSize physical{static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
  const auto limit = posix::GroupMemoryLimit(DiskPath("/proc/self/cgroup"), DiskPath("/sys/fs/cgroup"));
  return std::min(physical, limit.value_or(physical));
}

std::string HostName() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

std::string DescribeThisProcess() {
  const Result<DiskPath> program = ThisProgram();
  return std::string(program ? program->Name() : "a program") + " (process " + std::to_string(getpid()) +
         " on " + HostName() + ")";
}

Result<DiskPath> ThisProgram() {
  const DiskPath link("/proc/self/exe");
  std::array<char, PATH_MAX> target{};
  const ssize_t size = readlink(link.Text().c_str(), target.data(), target.size());
  if (size < 0) return posix::LastError("find", link);
  std::string_view path(target.data(), static_cast<std::size_t>(size));
  // The kernel adds this once an upgrade has replaced the file.
  constexpr std::string_view kReplaced = " (deleted)";
  if (path.ends_with(kReplaced)) path.remove_suffix(kReplaced.size());
  return DiskPath(std::string(path));
}

std::optional<std::string> EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

// They are that way from the start.
void PrepareStandardStreams() {}

std::optional<unsigned> TerminalWidth() {
  if (isatty(STDERR_FILENO) == 0 || EnvironmentVariable("TERM") == "dumb") return std::nullopt;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80U;
}

void CatchInterrupts() {
  struct sigaction action {};
  action.sa_handler = OnInterrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool WasInterrupted() {
  return interrupted;
}

}  // namespace galley
