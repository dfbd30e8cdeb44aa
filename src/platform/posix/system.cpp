#include "platform/system.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <cstdlib>

#include "platform/posix/descriptor.h"

namespace galley {
namespace {

std::atomic<bool> interrupted = false;

std::optional<std::uint64_t> ReadNumber(const char* path) {
  const posix::Descriptor file(open(path, O_RDONLY | O_CLOEXEC));
  std::array<char, 32> text{};
  if (!file || read(file.Number(), text.data(), text.size()) <= 0) return std::nullopt;
  std::uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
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

ByteSize UsableMemory() {
  const auto physical = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return {std::min(physical, ReadNumber("/sys/fs/cgroup/memory.max").value_or(physical))};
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
  return RealPath(DiskPath("/proc/self/exe"));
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
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool WasInterrupted() {
  return interrupted;
}

}  // namespace galley
