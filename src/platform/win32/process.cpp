#include "platform/process.h"

#include <algorithm>
#include <cstdlib>

#include "base/try.h"
#include "platform/stream_channel.h"
#include "platform/win32/job.h"
#include "platform/win32/pipe.h"

namespace galley {
namespace {

class PipeChannel final : public StreamChannel {
 public:
  explicit PipeChannel(win32::Pipe pipe) : pipe_(std::move(pipe)) {}

  // A pipe cannot be waited on but by reading it, so this keeps one byte for later.
  bool Poll(std::chrono::milliseconds timeout) override {
    if (ahead_) return true;
    std::uint8_t byte = 0;
    const std::optional<std::size_t> count = pipe_.ReadSome(
        {&byte, 1}, static_cast<DWORD>(std::clamp<std::int64_t>(timeout.count(), 0, INFINITE)));
    if (count == 1U) ahead_ = byte;
    return count != 0U;
  }

 private:
  bool SendAll(ByteSpan bytes) override { return pipe_.WriteAll(bytes); }

  bool ReceiveAll(std::span<std::uint8_t> bytes) override {
    if (ahead_) {
      bytes[0] = *std::exchange(ahead_, std::nullopt);
      bytes = bytes.subspan(1);
    }
    while (!bytes.empty()) {
      const std::optional<std::size_t> count = pipe_.ReadSome(bytes, INFINITE);
      if (!count) return false;
      bytes = bytes.subspan(*count);
    }
    return true;
  }

  win32::Pipe pipe_;
  std::optional<std::uint8_t> ahead_;
};

class Win32Child final : public ChildProcess {
 public:
  Win32Child(win32::Job job, win32::Pipe pipe) : job_(std::move(job)), channel_(std::move(pipe)) {}
  Win32Child(const Win32Child&) = delete;
  Win32Child& operator=(const Win32Child&) = delete;
  ~Win32Child() override { job_.End(); }

  Channel& GetChannel() override { return channel_; }

  ProcessEnd WaitForEnd() override {
    // Killing a process that is on its way out would replace its exit code.
    constexpr DWORD kGrace = 1000;
    job_.Wait(kGrace);
    return win32::ToProcessEnd(job_.End());
  }

 private:
  win32::Job job_;
  PipeChannel channel_;
};

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::Start(const DiskPath& program,
                                                          const std::vector<std::string>& arguments) {
  std::optional<win32::Pipe::Ends> ends = win32::Pipe::Make(win32::Pipe::Use::kChannel);
  if (!ends) return win32::LastError("start", program);
  GALLEY_ASSIGN(win32::Job job, win32::Job::Start({program, arguments}, ends->theirs.Get(), nullptr));
  return std::make_unique<Win32Child>(std::move(job), std::move(ends->ours));
}

std::unique_ptr<Channel> ConnectToParent() {
  std::optional<win32::Pipe> pipe = win32::Pipe::Adopt(GetStdHandle(STD_INPUT_HANDLE));
  if (!pipe) return nullptr;
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  return std::make_unique<PipeChannel>(*std::move(pipe));
}

void SetOwnVariable(const char* name, const char* value) {
  // SetEnvironmentVariable would not change the copy that getenv reads.
  (void)_putenv_s(name, value);
}

void LimitOwnMemory(ByteSize limit) {
  // Jobs nest, and one lasts while a process is in it.
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  limits.ProcessMemoryLimit = limit.bytes;
  const win32::Handle job(CreateJobObjectW(nullptr, nullptr));
  if (job && SetInformationJobObject(job.Get(), JobObjectExtendedLimitInformation, &limits, sizeof(limits)))
    AssignProcessToJobObject(job.Get(), GetCurrentProcess());
}

}  // namespace galley
