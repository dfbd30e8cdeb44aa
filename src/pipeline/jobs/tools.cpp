#include "pipeline/jobs/tools.h"

#include <fmt/core.h>

#include <mutex>

#include "base/text.h"
#include "base/try.h"
#include "platform/files.h"
#include "platform/program.h"
#include "steps/packing.h"

namespace galley {
namespace {

Result<std::string> AskVersion(const Tool& tool) {
  const std::string help = fmt::format("install {} and put it on PATH, or set {} to its program; or {}",
                                       tool.name, tool.variable, tool.alternative);
  const std::optional<DiskPath> program = FindProgram(tool.program, tool.variable);
  if (!program)
    return Error{ErrorCode::kSystem, fmt::format("needs {}, which was not found", tool.name), help};
  GALLEY_ASSIGN(const ProgramResult ran, RunProgram({*program, {"--version"}, {}, std::chrono::minutes(1)}));
  const std::size_t mark = ran.output.find(tool.version_mark);
  if (ran.succeeded && mark != std::string::npos) {
    const std::size_t line = ran.output.rfind('\n', mark) + 1;
    return ValidUtf8(ran.output.substr(line, ran.output.find_first_of("\r\n", line) - line));
  }
  return Error{ErrorCode::kSystem,
               fmt::format("needs {}, and {} does not run as that ({})", tool.name, program->Text(),
                           ran.end.description),
               help};
}

}  // namespace

Hash ToolStamp(const Tool& tool) {
  const std::optional<DiskPath> program = FindProgram(tool.program, tool.variable);
  if (!program) return {};
  const Result<FileInfo> info = StatFile(*program);
  return info ? HashOfPacked(program->Text(), info->size, info->changed.time_since_epoch(), info->inode)
              : Hash{};
}

Result<std::string> ToolVersion(const Tool& tool) {
  static std::mutex mutex;
  static std::map<Hash, std::string> known;
  const Hash stamp = ToolStamp(tool);
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(stamp); found != known.end()) return found->second;
  GALLEY_ASSIGN(const std::string version, AskVersion(tool));
  if (!stamp.IsZero()) known[stamp] = version;
  return version;
}

}  // namespace galley
