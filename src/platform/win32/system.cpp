#include "platform/system.h"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdio>
#include <cstdlib>

#include "platform/files.h"
#include "platform/win32/handle.h"
#include "platform/win32/wide.h"

namespace galley {
namespace {

std::atomic<bool> interrupted = false;

BOOL WINAPI OnInterrupt(DWORD event) {
  if (interrupted.exchange(true)) return FALSE;
  // For a window that closes, the process ends as soon as this returns, or else after a few seconds.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

unsigned UsableCores() {
  // A mask covers one group of at most 64 cores, so it counts only where someone has narrowed it.
  DWORD_PTR ours = 0;
  DWORD_PTR all = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &ours, &all) && ours != 0 && ours != all)
    return static_cast<unsigned>(std::popcount(ours));
  return std::max<unsigned>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

ByteSize UsableMemory() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof(memory);
  GlobalMemoryStatusEx(&memory);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  const bool is_limited =
      QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof(job), nullptr) &&
      (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0;
  return {is_limited ? std::min<std::uint64_t>(memory.ullTotalPhys, job.JobMemoryLimit)
                     : memory.ullTotalPhys};
}

void* AllocatePages(std::size_t size) {
  return VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void FreePages(void* pages, std::size_t /*size*/) {
  VirtualFree(pages, 0, MEM_RELEASE);
}

void MakeThreadPatient() {
  // A thread takes its waker's core only by the boost that waking gives it.
  SetThreadPriorityBoost(GetCurrentThread(), TRUE);
}

std::chrono::milliseconds CoarseTime() {
  return std::chrono::milliseconds(static_cast<std::int64_t>(GetTickCount64()));
}

std::string HostName() {
  std::array<wchar_t, 256> host{};
  auto size = static_cast<DWORD>(host.size());
  return GetComputerNameExW(ComputerNameDnsHostname, host.data(), &size) ? win32::Narrow(host.data()) : "";
}

std::string DescribeThisProcess() {
  const Result<DiskPath> program = ThisProgram();
  return std::string(program ? program->Name() : "a program") + " (process " +
         std::to_string(GetCurrentProcessId()) + " on " + HostName() + ")";
}

Result<DiskPath> ThisProgram() {
  return RealPath(win32::FromSystemPath(
      win32::FilledBy([](wchar_t* into, DWORD size) { return GetModuleFileNameW(nullptr, into, size); })));
}

std::optional<std::string> EnvironmentVariable(const char* name) {
  const std::wstring wide = win32::Wide(name);
  const std::wstring value = win32::FilledBy(
      [&](wchar_t* into, DWORD size) { return GetEnvironmentVariableW(wide.c_str(), into, size); });
  if (value.empty()) return std::nullopt;
  return win32::Narrow(value);
}

void PrepareStandardStreams() {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  // The code page is the console's, and outlives this process.
  static const UINT before = GetConsoleOutputCP();
  if (before != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
    std::atexit([] {
      std::fflush(nullptr);
      SetConsoleOutputCP(before);
    });
  }
}

std::optional<unsigned> TerminalWidth() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (EnvironmentVariable("TERM") == "dumb" || !GetConsoleMode(console, &mode) ||
      !SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING) ||
      !GetConsoleScreenBufferInfo(console, &screen))
    return std::nullopt;
  return static_cast<unsigned>(screen.srWindow.Right - screen.srWindow.Left + 1);
}

void CatchInterrupts() {
  [[maybe_unused]] static const BOOL added = SetConsoleCtrlHandler(OnInterrupt, TRUE);
}

bool WasInterrupted() {
  return interrupted;
}

}  // namespace galley
