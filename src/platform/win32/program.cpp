#include "platform/program.h"

#include <algorithm>
#include <array>

#include "base/try.h"
#include "platform/files.h"
#include "platform/system.h"
#include "platform/win32/job.h"
#include "platform/win32/pipe.h"

namespace galley {
namespace {

constexpr std::size_t kMostOutput = 16384;
constexpr DWORD kCancelInterval = 50;
constexpr int kMostLastReads = 64;

/// How many bytes came, or nothing once the pipe has closed.
std::optional<std::size_t> KeepOutput(win32::Pipe& pipe, DWORD milliseconds, std::string& output) {
  std::array<std::uint8_t, kMostOutput> block{};
  const std::optional<std::size_t> count = pipe.ReadSome(block, milliseconds);
  output += AsText(ByteSpan(block).first(count.value_or(0)));
  if (output.size() > kMostOutput) output.erase(0, output.size() - kMostOutput);
  return count;
}

/// The end of the output is not the end of the program: a server that it started may hold the pipe open.
void AwaitEnd(const win32::Job& job, win32::Pipe& pipe, const ProgramCall& call, ProgramResult& result) {
  using Clock = std::chrono::steady_clock;
  Clock::duration waited{};
  while (!job.Wait(0)) {
    result.timed_out = call.time_limit && waited >= *call.time_limit;
    if (result.timed_out || (call.is_cancelled && call.is_cancelled())) return;
    const Clock::time_point before = Clock::now();
    if (!KeepOutput(pipe, kCancelInterval, result.output)) job.Wait(kCancelInterval);
    waited += Clock::now() - before;
  }
}

}  // namespace

bool CanRun(const DiskPath& path) {
  const Result<FileInfo> info = StatFile(path);
  return info && info->type == FileType::kFile && win32::HasProgramExtension(path);
}

std::optional<DiskPath> FindOnPath(const std::string& name) {
  const std::string folders = EnvironmentVariable("PATH").value_or("") + kPathListSeparator;
  for (std::size_t at = 0, end = 0; (end = folders.find(kPathListSeparator, at)) != std::string::npos;
       at = end + 1) {
    std::string text = folders.substr(at, end - at);
    std::erase(text, '"');
    const DiskPath folder(std::move(text));
    // A folder that depends on the working one, as "bin", "C:bin" and "\bin" do, would let a project supply
    // the program.
    if (folder.Root().size() < std::string_view("C:/").size()) continue;
    if (std::optional<DiskPath> program = ProgramAt(folder / name)) return program;
  }
  return std::nullopt;
}

Result<ProgramResult> RunProgram(const ProgramCall& call) {
  std::optional<win32::Pipe::Ends> ends = win32::Pipe::Make(win32::Pipe::Use::kOutput);
  if (!ends) return win32::LastError("start", call.program);
  GALLEY_ASSIGN(const win32::Job job, win32::Job::Start(call, nullptr, ends->theirs.Get()));
  ends->theirs = win32::Handle();

  ProgramResult result;
  AwaitEnd(job, ends->ours, call, result);
  const DWORD code = job.End();
  for (int reads = 0; reads < kMostLastReads && KeepOutput(ends->ours, 0, result.output) > 0U;) ++reads;
  result.end = win32::ToProcessEnd(code);
  result.succeeded = code == 0;
  return result;
}

}  // namespace galley
