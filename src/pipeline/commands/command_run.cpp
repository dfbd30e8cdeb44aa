#include "pipeline/commands/command_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/try.h"
#include "pipeline/commands/depfile.h"
#include "pipeline/commands/scripts.h"
#include "pipeline/commands/transcript.h"
#include "pipeline/files/scanner.h"
#include "pipeline/files/spelling.h"
#include "pipeline/jobs/tools.h"
#include "platform/program.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

constexpr int kMostRuns = 3;

constexpr int kTemporaryFailure = 75;  // EX_TEMPFAIL of sysexits.h.

// What a shell gives for a program that cannot be run, or is missing.
constexpr std::array kCannotStart = {126, 127};

std::optional<FileInfo> InfoOf(const DiskPath& file) {
  const Result<FileInfo> info = StatFile(file);
  return info && info->type == FileType::kFile ? std::optional(*info) : std::nullopt;
}

std::string TextOf(const DiskPath& file) {
  const Result<FileContent> content = ReadFile(file);
  return content ? std::string(AsText(content->bytes)) : std::string();
}

/// Placeholders are replaced in one pass, so that a file's name is never taken for a placeholder.
std::string Substituted(std::string_view text, const std::map<std::string_view, std::string>& values) {
  std::string result;
  while (!text.empty()) {
    const auto value =
        std::ranges::find_if(values, [&](const auto& each) { return text.starts_with(each.first); });
    result += value != values.end() ? std::string_view(value->second) : text.substr(0, 1);
    text.remove_prefix(value != values.end() ? value->first.size() : 1);
  }
  return result;
}

class CommandRun {
 public:
  CommandRun(const CommandSetup& setup, ImportContext& context)
      : setup_(setup),
        command_(setup.config),
        context_(context),
        tool_(ToolOfCommand(setup)),
        source_(
            VirtualPath::Trusted(context.GetSettings().Get<std::string>(kInputPathSetting).value_or(""))) {}

  Result<CommandResult> Run() {
    GALLEY_TRY(ReadDeclaredInputs());
    std::optional<std::string> changed;
    for (int run = 0; run < kMostRuns; ++run) {
      for (auto& [file, info] : watched_) info = InfoOf(DiskPath(file));
      if (!ReadsStillHold()) break;
      GALLEY_ASSIGN(result_.folder, ScratchFolder::Make());
      GALLEY_ASSIGN(const FileInfo start, StatFile(result_.folder->Path()));
      GALLEY_ASSIGN(const std::optional<ProgramResult> ran, RunIfToolHolds());
      if (context_.IsCancelled()) return Cancelled();
      if (!ran) {
        changed = "its program, its script or a file beside that";
        break;
      }

      const std::vector<std::string> reported =
          ParseDepfile(TextOf(Scratch("depfile")), [&](std::string_view line) {
            return InfoOf(FromRoot(setup_.root, std::string(line))).has_value();
          });
      if (!WatchReported(reported, start.changed)) continue;
      changed = ChangedFile();
      if (changed) continue;
      RecordReported(reported);
      changed = ChangedFile();
      if (changed) break;
      GALLEY_TRY(TakeResult(*ran));
      return std::move(result_);
    }
    return Error{
        ErrorCode::kSystem,
        fmt::format("{} changed while {} ran", changed.value_or("it, or a file that it needs,"), tool_.name),
        "cook again; if this goes on, check that the command does not write to an input, or to a "
        "file that its run names"};
  }

 private:
  DiskPath Scratch(std::string_view name) const { return result_.folder->Path() / name; }

  /// Nothing if the program, the script or a file beside it is not the one that the job's key names, before
  /// the run or after it. Only a new job can have the output of the new script.
  Result<std::optional<ProgramResult>> RunIfToolHolds() const {
    std::optional<Result<ProgramResult>> ran;
    setup_.script_inputs->Observe(source_, [&] {
      if (IsToolAsKeyed()) ran = RunProgram(Call());
    });
    if (!ran || !IsToolAsKeyed()) return std::nullopt;
    GALLEY_ASSIGN(ProgramResult result, *std::move(ran));
    return std::optional(std::move(result));
  }

  bool IsToolAsKeyed() const {
    const Result<std::string> version = ToolVersion(tool_, setup_.script_inputs->DigestOf(command_));
    return version && *version == context_.ToolVersion();
  }

  /// Named for the source, as converters name what they write beside it for the output.
  DiskPath OutputFile() const {
    const std::string_view name = source_.Name();
    return Scratch(fmt::format("{}.{}", name.substr(0, name.rfind('.')),
                               command_.converts_to.empty() ? "out" : command_.converts_to));
  }

  std::string Spelled(const VirtualPath& file) const { return setup_.files->OnDisk(file).Text(); }

  void Watch(const DiskPath& file) { watched_.try_emplace(file.Text()); }

  Status Record(const VirtualPath& file) {
    GALLEY_ASSIGN(const ByteSpan bytes, context_.Read(file.Text(), PathSearch::kOnDisk));
    recorded_[(setup_.root / Spelled(file)).Text()] = bytes;
    return {};
  }

  Status ReadDeclaredInputs() {
    recorded_[(setup_.root / Spelled(source_)).Text()] = context_.Source();
    for (const std::string& script : FileArguments(command_)) {
      // One that is ignored, or outside the project, counts only as a file of the tool.
      const std::optional<VirtualPath> file = VirtualPath::Parse(script);
      if (file && (script.find_first_of("./") != std::string::npos || InfoOf(setup_.root / script)))
        (void)Record(*file);
    }
    for (const std::string& glob : command_.inputs) {
      const std::string up = VirtualPath().RelativeTo(source_.Parent());
      GALLEY_ASSIGN(const std::vector<std::string> matches, context_.List(up + glob));
      if (matches.empty())
        context_.Warn(fmt::format(R"(the inputs "{}" of {} match no file)", glob, tool_.name),
                      "correct them in galley.toml; ignored files do not count");
      for (const std::string& match : matches)
        GALLEY_TRY(Record(source_.Parent().Resolve(match).value_or(source_)));
    }
    for (const auto& [file, bytes] : recorded_) Watch(DiskPath(file));
    for (const std::string& file : tool_.files) Watch(DiskPath(file));
    return {};
  }

  /// Whether the disk has the bytes that the job's key names. A file in another letter case is not there.
  bool ReadsStillHold() const {
    return std::ranges::all_of(recorded_, [](const auto& read) {
      const Result<FileContent> now = ReadFile(DiskPath(read.first));
      return !now || std::ranges::equal(now->bytes, read.second);
    });
  }

  /// False if one that is new to the watch has changed since `start`. A share's clock may be ahead, so the
  /// next run compares its state instead.
  bool WatchReported(const std::vector<std::string>& reported, FileTime start) {
    bool are_older = true;
    for (const std::string& path : reported) {
      const DiskPath file = FromRoot(setup_.root, path);
      if (IsScratch(file)) continue;
      const auto [known, is_new] = watched_.try_emplace(file.Text(), InfoOf(file));
      // Only its folder tells when a file went.
      const Result<FileInfo> info = StatFile(known->second ? file : file.Parent());
      if (is_new && info && info->changed >= start) are_older = false;
    }
    return are_older;
  }

  /// The quoted name of a watched file that has changed.
  std::optional<std::string> ChangedFile() const {
    const auto changed = std::ranges::find_if(
        watched_, [](const auto& file) { return InfoOf(DiskPath(file.first)) != file.second; });
    if (changed == watched_.end()) return std::nullopt;
    return '"' + changed->first.substr(changed->first.rfind('/') + 1) + '"';
  }

  bool IsScratch(const DiskPath& file) const {
    return file.Text().starts_with(result_.folder->Path().Text());
  }

  std::optional<VirtualPath> InProject(const DiskPath& file) const {
    std::string path = file.Text();
    std::ranges::replace(path, '\\', '/');
    const std::string root = setup_.root.Text() + '/';
    return path.starts_with(root) ? VirtualPath::Parse(Composed(path.substr(root.size()))) : std::nullopt;
  }

  void RecordReported(const std::vector<std::string>& reported) {
    std::vector<std::string> unseen;
    for (const std::string& path : reported) {
      const DiskPath file = FromRoot(setup_.root, path);
      const std::optional<VirtualPath> inside = InProject(file);
      if (IsScratch(file) || inside == source_ || (inside && Record(*inside))) continue;
      const Result<FileInfo> info = StatFile(file);
      if (info && info->type == FileType::kFolder) {
        context_.Warn(fmt::format(R"({} read the folder "{}", where a change goes unnoticed)", tool_.name,
                                  inside ? inside->Text() : path),
                      "give the command a glob for its files, as inputs");
        continue;
      }
      const bool is_hidden = inside && IsClutter(*inside);
      reads_hidden_file_ = reads_hidden_file_ || is_hidden;
      if (!info && !is_hidden) continue;
      const auto is_it = [&](const std::string& own) { return info && InfoOf(DiskPath(own)) == *info; };
      if (std::ranges::none_of(tool_.files, is_it)) unseen.push_back(inside ? inside->Text() : path);
    }
    if (unseen.empty()) return;
    context_.Warn(
        fmt::format(R"({} read "{}"{}, outside the project or ignored, where a change goes unnoticed)",
                    tool_.name, unseen.front(),
                    unseen.size() > 1 ? fmt::format(" and {} more", unseen.size() - 1) : ""),
        "move it into the project; or leave it out of the depfile, and raise the command's version "
        "when it changes");
  }

  ProgramCall Call() const {
    // The dot keeps a name such as "-x.ma" from being taken for an option.
    const std::map<std::string_view, std::string> values = {
        {placeholder::kInput, "./" + Spelled(source_)},
        {placeholder::kOutput, OutputFile().Text()},
        {placeholder::kDepfile, Scratch("depfile").Text()},
        {placeholder::kReferences, Scratch("references").Text()},
        {placeholder::kPlatform, std::string(ToString(setup_.platform))},
        {placeholder::kQuality, std::string(ToString(setup_.quality))}};
    ProgramCall call{.program = FindProgram(tool_.program, tool_.variable).value_or(DiskPath(tool_.program)),
                     // Python trusts a .pyc if the module has the same size and was saved in the same second.
                     .environment = {{"PYTHONDONTWRITEBYTECODE", "1"}},
                     .time_limit = setup_.limits.worker_time,
                     .folder = setup_.root,
                     .memory_limit = setup_.limits.worker_memory,
                     .is_cancelled = [this] {
                       // More urgent jobs run between chunks, so a save does not wait for this program.
                       context_.ParallelFor(1, [](std::size_t) {});
                       return context_.IsCancelled();
                     }};
    for (std::size_t i = 1; i < command_.run.size(); ++i) {
      const TextList items = command_.run[i] == placeholder::kArguments
                                 ? ReadSettings<CommandSettings>(context_.GetSettings()).arguments
                                 : TextList{Substituted(command_.run[i], values)};
      call.arguments.insert(call.arguments.end(), items.begin(), items.end());
    }
    return call;
  }

  /// `said` is its errors, or else its last line.
  Error Failure(const ProgramResult& ran, const std::optional<Diagnostic>& said) const {
    if (ran.timed_out) return setup_.limits.PastWorkerTime(tool_.name);
    if (ran.end.cause == ProcessEnd::Cause::kKilled)
      return {ErrorCode::kSystem, fmt::format("{} was killed ({})", tool_.name, ran.end.description),
              "check that the machine has free memory, then cook again"};
    const bool cannot_start = std::ranges::count(kCannotStart, ran.end.exit_code) > 0;
    // Mending a hidden file goes unnoticed, so such a failure must not be remembered.
    const bool is_tried_again = reads_hidden_file_ || cannot_start || ran.end.exit_code == kTemporaryFailure;
    const ErrorCode code = is_tried_again ? ErrorCode::kSystem : ErrorCode::kInvalid;
    if (said && said->severity == Severity::kError) return {code, said->message, said->help, said->line};
    if (!said && cannot_start)
      return {
          code, fmt::format("{} could not start ({})", tool_.name, ran.end.description),
          "check that it may be run, that its interpreter is installed, and that a script has LF line ends"};
    return {
        code,
        fmt::format("{} failed ({}){}", tool_.name, ran.end.description, said ? ": " + said->message : ""),
        "mend the file, or ask whoever keeps that command in galley.toml. If it ran out of memory, raise "
        "worker_memory_mib under [limits]"};
  }

  Status TakeResult(const ProgramResult& ran) {
    // Diagnostics are cached and shared, so they hold no path of this machine.
    const std::string scratch = result_.folder->Path().Text() + '/';
    const std::string root = setup_.root.Text() + '/';
    const Transcript transcript =
        ParseTranscript(Substituted(ran.output, {{scratch, ""}, {root, ""}}), Spelled(source_));
    std::optional<Diagnostic> said;
    for (const std::string& line : transcript.other_lines) {
      context_.Log(line);
      said = Diagnostic{.severity = Severity::kNote, .message = line};
    }
    for (const Diagnostic& each : transcript.diagnostics) {
      const std::string placed =
          each.line > 0 ? fmt::format("line {}: {}", each.line, each.message) : each.message;
      context_.Warn(placed, each.help);
      if (each.severity != Severity::kError) continue;
      if (said && said->severity == Severity::kError) {
        said->message += "; then " + placed;
      } else {
        said = each;
      }
    }
    if (!ran.succeeded) return Failure(ran, said);

    Result<FileContent> output = ReadFile(OutputFile());
    if (!output || output->bytes.empty())
      return Invalid(fmt::format("{} wrote nothing{}", tool_.name, said ? ": " + said->message : ""),
                     "it must write the file that {output} names, or else fail");
    result_.output = std::move(output->bytes);
    result_.references = TextOf(Scratch("references"));
    return {};
  }

  const CommandSetup& setup_;
  const CommandConfig& command_;
  ImportContext& context_;
  Tool tool_;
  VirtualPath source_;
  std::map<std::string, ByteSpan> recorded_;
  std::map<std::string, std::optional<FileInfo>> watched_;  ///< As each was before the run.
  bool reads_hidden_file_ = false;
  CommandResult result_;
};

}  // namespace

Tool ToolOfCommand(const CommandSetup& setup) {
  const std::string& program = setup.config.run.front();
  const bool is_path = program.find_first_of("/\\") != std::string::npos;
  Tool tool{.name = fmt::format(R"(the command "{}")", setup.config.name),
            .program = is_path ? FromRoot(setup.root, program).Text() : program,
            .alternative = "correct its run in galley.toml"};
  for (const std::string& script : FileArguments(setup.config))
    tool.files.push_back(FromRoot(setup.root, script).Text());
  return tool;
}

Result<CommandResult> RunCommand(const CommandSetup& setup, ImportContext& context) {
  return CommandRun(setup, context).Run();
}

}  // namespace galley
