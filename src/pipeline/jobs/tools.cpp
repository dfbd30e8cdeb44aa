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

Result<std::string> AskVersion(const Tool& tool, const DiskPath& program, const std::string& help) {
  GALLEY_ASSIGN(const ProgramResult ran, RunProgram({program, {"--version"}, {}, std::chrono::minutes(1)}));
  const std::size_t mark = ran.output.find(tool.version_mark);
  if (ran.succeeded && mark != std::string::npos) {
    const std::size_t line = ran.output.rfind('\n', mark) + 1;
    return ValidUtf8(ran.output.substr(line, ran.output.find_first_of("\r\n", line) - line));
  }
  return Error{ErrorCode::kSystem,
               fmt::format("needs {}, and {} does not run as that ({})", tool.name, program.Text(),
                           ran.end.description),
               help};
}

/// Of those that are files.
Result<Hash> HashOfFiles(const std::vector<std::string>& paths) {
  Hash hash;
  for (const std::string& path : paths) {
    const Result<FileInfo> info = StatFile(DiskPath(path));
    if (!info || info->type != FileType::kFile) continue;
    const Result<FileContent> file = ReadFile(DiskPath(path));
    if (!file) return Error{ErrorCode::kSystem, file.GetError().message};
    hash = HashOfPacked(hash, Hash::Of(file->bytes));
  }
  return hash;
}

Result<std::string> FindVersion(const Tool& tool) {
  const std::string help = tool.variable.empty()
                               ? fmt::format("install it, or make it executable; or {}", tool.alternative)
                               : fmt::format("install {} and put it on PATH, or set {} to its program; or {}",
                                             tool.name, tool.variable, tool.alternative);
  const std::optional<DiskPath> program = FindProgram(tool.program, tool.variable);
  if (!program)
    return Error{ErrorCode::kSystem,
                 tool.variable.empty()
                     ? fmt::format("{} needs the program {}, which was not found", tool.name, tool.program)
                     : fmt::format("needs {}, which was not found", tool.name),
                 help};
  std::vector<std::string> files = tool.files;
  std::string version = "program";
  if (tool.version_mark.empty()) {
    files.push_back(program->Text());
  } else {
    GALLEY_ASSIGN(version, AskVersion(tool, *program, help));
  }
  GALLEY_ASSIGN(const Hash content, HashOfFiles(files));
  return files.empty() ? version : version + ' ' + content.ToString();
}

Hash StampOfFile(const DiskPath& file) {
  const Result<FileInfo> info = StatFile(file);
  if (!info || info->type != FileType::kFile) return {};
  return HashOfPacked(file.Text(), info->size, info->changed.time_since_epoch(), info->inode);
}

}  // namespace

Hash ToolStamp(const Tool& tool) {
  const std::optional<DiskPath> program = FindProgram(tool.program, tool.variable);
  if (!program) return {};
  Hash stamp = StampOfFile(*program);
  for (const std::string& file : tool.files) stamp = HashOfPacked(stamp, StampOfFile(DiskPath(file)));
  return stamp;
}

Hash ScriptDigestOf(const Importer& importer) {
  const auto* scripted = dynamic_cast<const ScriptedImporter*>(&importer);
  return scripted != nullptr ? scripted->ScriptDigest() : Hash();
}

Result<std::string> ToolVersion(const Tool& tool, const Hash& script_digest) {
  static std::mutex mutex;
  static std::map<Hash, std::string> known;
  const std::string ending = script_digest.IsZero() ? "" : ' ' + script_digest.ToString();
  const Hash stamp = ToolStamp(tool);
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(stamp); found != known.end()) return found->second + ending;
  GALLEY_ASSIGN(const std::string version, FindVersion(tool));
  if (!stamp.IsZero()) known[stamp] = version;
  return version + ending;
}

}  // namespace galley
