#include "platform/win32/job.h"

#include <array>
#include <cstdio>

#include "base/text.h"
#include "base/try.h"
#include "platform/win32/command_line.h"
#include "platform/win32/open_file.h"
#include "platform/win32/wide.h"

namespace galley::win32 {
namespace {

/// The exit code of a process that Ctrl-C ends, and of one that is killed here.
constexpr DWORD kInterrupted = 0xC000013A;

struct Fault {
  DWORD code;
  const char* description;
};

constexpr std::array<Fault, 8> kFaults = {{{0xC0000005, "access violation"},
                                           {0xC0000017, "out of memory"},
                                           {0xC000001D, "illegal instruction"},
                                           {0xC0000094, "division by zero"},
                                           {0xC00000FD, "stack overflow"},
                                           {0xC0000135, "a DLL that it needs is missing"},
                                           {0xC0000374, "heap corruption"},
                                           {0xC0000409, "aborted"}}};

Handle MakeJob(std::optional<ByteSize> memory_limit) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  // Without the second, a crash brings up a dialog and waits for a person.
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (memory_limit) {
    limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    limits.ProcessMemoryLimit = memory_limit->bytes;
  }
  Handle job(CreateJobObjectW(nullptr, nullptr));
  if (job && SetInformationJobObject(job.Get(), JobObjectExtendedLimitInformation, &limits, sizeof(limits)))
    return job;
  return Handle();
}

/// The lists that it is given must outlive it.
class StartAttributes {
 public:
  StartAttributes() {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, kCount, 0, &size);
    storage_.resize(size);
    InitializeProcThreadAttributeList(Get(), kCount, 0, &size);
  }
  StartAttributes(const StartAttributes&) = delete;
  StartAttributes& operator=(const StartAttributes&) = delete;
  ~StartAttributes() { DeleteProcThreadAttributeList(Get()); }

  bool Add(DWORD_PTR attribute, std::span<HANDLE> handles) {
    return UpdateProcThreadAttribute(Get(), 0, attribute, handles.data(), handles.size_bytes(), nullptr,
                                     nullptr);
  }
  LPPROC_THREAD_ATTRIBUTE_LIST Get() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
  }

 private:
  static constexpr DWORD kCount = 2;
  Bytes storage_;
};

}  // namespace

bool HasProgramExtension(const DiskPath& path) {
  const std::string name = AsciiLower(path.Name());
  return name.ends_with(".exe") || name.ends_with(".com");
}

Result<Job> Job::Start(const ProgramCall& call, HANDLE input, HANDLE output) {
  if (!HasProgramExtension(call.program)) {
    return Error{ErrorCode::kSystem, "cannot start " + call.program.Text() + ": it is not an .exe",
                 "for a script, name the program that runs it, and give the script as an argument"};
  }
  SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
  const Handle nothing(
      CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, kShareAll, &inherited, OPEN_EXISTING, 0, nullptr));
  if (!nothing) return LastError("start", call.program);
  Handle job = MakeJob(call.memory_limit);
  if (!job) return LastError("start", call.program);

  // Naming the handles keeps out those of children that other threads are starting. Naming the job leaves no
  // moment in which the process could outlive this one.
  std::array streams = {input != nullptr ? input : nothing.Get(), output != nullptr ? output : nothing.Get()};
  std::array jobs = {job.Get()};
  StartAttributes attributes;
  if (!attributes.Add(PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                      std::span(streams).first(streams[0] == streams[1] ? 1 : 2)) ||
      !attributes.Add(PROC_THREAD_ATTRIBUTE_JOB_LIST, jobs))
    return LastError("start", call.program);
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof(start);
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = streams[0];
  start.StartupInfo.hStdOutput = start.StartupInfo.hStdError = streams[1];
  start.lpAttributeList = attributes.Get();

  // A program looks for its own files from the path that it was started by, and few expect a prefix there.
  std::wstring program = PlainPath(call.program);
  if (program.size() >= MAX_PATH) program = SystemPath(call.program);
  const std::wstring folder = PlainPath(call.folder.value_or(DiskPath(".")));
  std::wstring line = CommandLine(call.program, call.arguments);
  std::wstring environment = EnvironmentBlock(call.environment);
  // With a hidden console of its own, a child does not get the Ctrl-C that its parent means to handle.
  constexpr DWORD kFlags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW;
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, kFlags, environment.data(),
                      call.folder ? folder.c_str() : nullptr, &start.StartupInfo, &started)) {
    if (GetLastError() != ERROR_DIRECTORY) return LastError("start", call.program);
    return Error{ErrorCode::kSystem, "cannot start " + call.program.Text() + " in " + Narrow(folder),
                 "Windows needs that folder to be there, and its path to be under 259 characters"};
  }
  CloseHandle(started.hThread);
  return Job(std::move(job), Handle(started.hProcess));
}

bool Job::Wait(DWORD milliseconds) const {
  return WaitForSingleObject(process_.Get(), milliseconds) == WAIT_OBJECT_0;
}

DWORD Job::End() const {
  TerminateJobObject(job_.Get(), kInterrupted);
  Wait(INFINITE);
  // The others keep their files and folders from being removed until they have gone too.
  constexpr int kMostWaits = 200;
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count{};
  for (int waits = 0; waits < kMostWaits; ++waits, Sleep(10)) {
    if (!QueryInformationJobObject(job_.Get(), JobObjectBasicAccountingInformation, &count, sizeof(count),
                                   nullptr) ||
        count.ActiveProcesses == 0)
      break;
  }
  DWORD code = kInterrupted;
  GetExitCodeProcess(process_.Get(), &code);
  return code;
}

ProcessEnd ToProcessEnd(DWORD exit_code) {
  if (exit_code == kInterrupted) return {ProcessEnd::Cause::kKilled, "Killed"};
  for (const Fault& fault : kFaults) {
    if (fault.code == exit_code) return {ProcessEnd::Cause::kCrashed, fault.description};
  }
  // An exception that nothing caught leaves its code, which has the top bit. So does exit(-1), but with the
  // rest.
  const auto code = static_cast<std::int32_t>(exit_code);
  if (code >= -0xFFFF) return {ProcessEnd::Cause::kExited, "exit code " + std::to_string(code)};
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "exception 0x%08lX", exit_code);
  return {ProcessEnd::Cause::kCrashed, text.data()};
}

}  // namespace galley::win32
