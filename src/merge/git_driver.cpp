#include "merge/git_driver.h"

#include <fmt/core.h>

#include "base/try.h"
#include "merge/check.h"
#include "platform/files.h"
#include "platform/program.h"
#include "platform/system.h"
#include "steps/toml_file.h"

namespace galley::merge {
namespace {

/// A driver's command that starts with this is one that galley wrote, and may replace.
constexpr std::string_view kOwnCommandStart = "if command -v ";

Result<ProgramResult> RunGit(std::vector<std::string> arguments) {
  const std::optional<DiskPath> git = FindOnPath("git");
  if (!git) return NotFound("git is not on PATH");
  // Its messages are in English, so that one of them can be recognised.
  return RunProgram({.program = *git, .arguments = std::move(arguments), .environment = {{"LC_ALL", "C"}}});
}

std::string FirstLineOfOutput(const ProgramResult& result) {
  return result.output.substr(0, result.output.find_first_of("\r\n"));
}

/// Returns what git makes of the files, which it also leaves in `files.ours`. Nothing if it cannot merge
/// them.
std::optional<Merged> MergeByLine(const Sides<DiskPath>& files, const Conflict& conflict) {
  const Result<ProgramResult> run = RunGit({"merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--",
                                            files.ours.Text(), files.base.Text(), files.theirs.Text()});
  // The exit code is the number of conflicts, up to 127.
  const int code = run ? run->end.exit_code.value_or(-1) : -1;
  const Result<FileContent> content = ReadFile(files.ours);
  if (code < 0 || code > 127 || !content) return std::nullopt;
  return Merged{std::string(AsText(content->bytes)), std::vector(code > 0 ? 1 : 0, conflict)};
}

/// Whether a merge by lines that met no conflict is as sound as the files that it came from.
bool IsSoundMerge(const Sides<std::string_view>& texts, std::string_view merged) {
  const Result<toml::table> base = ParseAnyToml(texts.base);
  const Result<toml::table> ours = ParseAnyToml(texts.ours);
  const Result<toml::table> theirs = ParseAnyToml(texts.theirs);
  // If no version is TOML, the file is another tool's.
  if (!base && !ours && !theirs) return true;
  const Result<toml::table> result = ParseAnyToml(merged);
  return result && (!base || !ours || !theirs || HasMergedValues({&*base, &*ours, &*theirs}, *result));
}

Merged MergeOtherwise(const Sides<DiskPath>& files, const Sides<std::string_view>& texts,
                      const Error& cause) {
  const Conflict conflict{"cannot be merged by key, since " + cause.message};
  const std::optional<Merged> by_line = MergeByLine(files, conflict);
  if (by_line && (!by_line->conflicts.empty() || IsSoundMerge(texts, by_line->text))) return *by_line;
  const auto is_binary = [](std::string_view text) { return text.find('\0') != std::string_view::npos; };
  if (is_binary(texts.ours) || is_binary(texts.theirs))
    return {
        std::string(texts.ours),
        {{conflict.message, "our version is left in place, and `git checkout --theirs` gives the other"}}};
  return AsOneConflict(texts.ours, texts.theirs, conflict);
}

/// This program's path. Where PATH leads to it through a link, that is used, since it outlasts an update.
Result<DiskPath> LastingPathOfThisProgram() {
  GALLEY_ASSIGN(const DiskPath self, ThisProgram());
  const std::optional<DiskPath> on_path = FindOnPath(std::string(self.Name()));
  if (!on_path) return self;
  const Result<DiskPath> target = RealPath(*on_path);
  return target && *target == self ? *on_path : self;
}

/// git runs this with `sh` on every system, after it has replaced each `%` and letter.
std::string DriverCommand(const DiskPath& program) {
  std::string quoted = "'";
  for (const char letter : program.Text()) {
    if (letter == '\'') quoted += R"('\')";
    if (letter == '%') quoted += '%';
    quoted += letter;
  }
  // If a driver cannot start, git reports a conflict but leaves our version with no markers in it, and the
  // other side's work is easily lost. So git merges by itself if this program has been moved.
  return fmt::format(
      "{0}{1}' >/dev/null; then {1}' merge -- %O %A %B %P; else git merge-file -L ours -L base -L theirs %A "
      "%O %B; fi",
      kOwnCommandStart, quoted);
}

}  // namespace

Result<std::vector<Conflict>> MergeFiles(const Sides<DiskPath>& files) {
  GALLEY_ASSIGN(const FileContent base, ReadFile(files.base));
  GALLEY_ASSIGN(const FileContent ours, ReadFile(files.ours));
  GALLEY_ASSIGN(const FileContent theirs, ReadFile(files.theirs));
  const Sides<std::string_view> texts{AsText(base.bytes), AsText(ours.bytes), AsText(theirs.bytes)};
  Result<Merged> by_key = MergeByKey(texts);
  const Merged merged = by_key ? *std::move(by_key) : MergeOtherwise(files, texts, by_key.GetError());
  GALLEY_TRY(WriteFile(files.ours, AsBytes(merged.text), WriteMode::kReplace, Durability::kOnDisk));
  return merged.conflicts;
}

Result<DriverState> InstallDriver(const DiskPath& folder) {
  const auto refusal = [](const ProgramResult& result) {
    return Error{ErrorCode::kSystem, "git says: " + FirstLineOfOutput(result)};
  };
  const Result<ProgramResult> search = RunGit({"-C", folder.Text(), "rev-parse", "--git-dir"});
  if (!search && search.GetError().code == ErrorCode::kNotFound) return DriverState::kNoGit;
  GALLEY_TRY(search);
  if (!search->succeeded) {
    if (search->output.find("not a git repository") != std::string::npos) return DriverState::kNoRepository;
    return refusal(*search);
  }

  // In a worktree, --local is the configuration that all of the repository's worktrees share.
  const std::string key = fmt::format("merge.{}.driver", kDriverName);
  GALLEY_ASSIGN(const DiskPath program, LastingPathOfThisProgram());
  const std::string command = DriverCommand(program);
  GALLEY_ASSIGN(const ProgramResult old, RunGit({"-C", folder.Text(), "config", "--get", key}));
  if (old.succeeded && (FirstLineOfOutput(old) == command || !old.output.starts_with(kOwnCommandStart)))
    return DriverState::kPresent;
  GALLEY_ASSIGN(const ProgramResult set,
                RunGit({"-C", folder.Text(), "config", "--local", "--replace-all", key, command}));
  if (!set.succeeded) return refusal(set);
  return DriverState::kAdded;
}

}  // namespace galley::merge
