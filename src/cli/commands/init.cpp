#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "cli/output.h"
#include "merge/git_driver.h"
#include "pipeline/config/project_config.h"
#include "platform/files.h"

namespace galley::cli {
namespace {

constexpr std::string_view kConfigText = R"(# galley's project file. Everything in it is optional.
version = 1

# Files and folders to leave alone, as in .gitignore.
# ignore = ["concept_art/", "*_wip.*"]

# Settings for the files that a glob matches. Later rules win, and a file's own .meta wins over all.
# [[rules]]
# match = "props/**"
# max_size = 2048
)";

constexpr std::array<std::string_view, 2> kIgnoreRules = {"/.galley/", "/GameData/"};

/// Returns the lines that a file lacks, given those that it has.
using MissingLines = std::vector<std::string> (*)(const std::vector<std::string_view>& lines);

std::vector<std::string> MissingIgnoreRules(const std::vector<std::string_view>& lines) {
  std::vector<std::string> missing;
  for (const std::string_view rule : kIgnoreRules) {
    if (std::ranges::count(lines, rule) == 0) missing.emplace_back(rule);
  }
  return missing;
}

/// Whether a line of .gitattributes says how to merge the files that `pattern` matches.
bool ChoosesMerging(std::string_view line, std::string_view pattern) {
  std::string words = std::string(line) + ' ';
  std::ranges::replace(words, '\t', ' ');
  const auto has = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  return words.starts_with(std::string(pattern) + ' ') &&
         (has(" merge=") || has(" -merge ") || has(" binary "));
}

/// A pattern that someone has given another driver, such as Unity's, keeps it.
std::vector<std::string> MissingAttributes(const std::vector<std::string_view>& lines) {
  std::vector<std::string> missing;
  for (const std::string_view suffix : merge::kMergedSuffixes) {
    std::string pattern = std::string("*").append(suffix);
    if (std::ranges::none_of(lines, [&](std::string_view line) { return ChoosesMerging(line, pattern); }))
      missing.push_back(pattern.append(" merge=").append(merge::kDriverName));
  }
  return missing;
}

/// Keeps all that the file has, and its line endings. True if it had to write.
Result<bool> AppendMissingLines(const DiskPath& file, MissingLines find_missing) {
  const Result<FileContent> old = ReadFile(file);
  if (!old && old.GetError().code != ErrorCode::kNotFound) return old.GetError();
  std::string text(old ? AsText(old->bytes) : "");
  const std::vector<std::string> missing = find_missing(TrimmedLines(text));
  if (missing.empty()) return false;
  const std::string newline = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  if (!text.empty() && !text.ends_with('\n')) text += newline;
  for (const std::string& line : missing) text.append(line).append(newline);
  GALLEY_TRY(WriteFile(file, AsBytes(text), WriteMode::kReplace, Durability::kOnDisk));
  return true;
}

/// What is said about a `merge::DriverState`, in JSON and to a person.
struct DriverWords {
  std::string_view name;
  std::string_view sentence;
};

constexpr std::array<DriverWords, 4> kDriverWords = {
    {{"added",
      "told git to merge levels, prefabs and sidecars with galley. Run `galley init` in each new clone too."},
     {"present", ""},
     {"no_repository",
      "There is no git repository here. After `git init`, run `galley init` again, so that git merges levels "
      "with galley."},
     {"no_git",
      "git is not on PATH. Once it is, run `galley init` again, so that git merges levels with galley."}}};

/// A project works without the driver, so a refusal from git is only a warning.
DriverWords SetUpDriver(const DiskPath& root) {
  const Result<merge::DriverState> state = merge::InstallDriver(root);
  if (state) return kDriverWords.at(static_cast<std::size_t>(*state));
  PrintDiagnostic({Severity::kWarning, root.Text(), 0,
                   "the merge driver is not set up, since " + state.GetError().message,
                   "mend that, and run `galley init` again"});
  return {"failed", ""};
}

class Init final : public Command {
 public:
  CommandSpec Spec() override {
    return {"init",
            "Write galley.toml and ignore rules, and have git merge levels with galley",
            {{"DIR", "The project's folder, made if need be. Default: this one", &folder_}}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    const DiskPath given =
        DiskPath(folder_).IsAbsolute() ? DiskPath(folder_) : DiskPath(common.project) / folder_;
    const DiskPath root = given.IsEmpty() ? DiskPath(".") : given;
    GALLEY_TRY(CreateFolders(root, Durability::kOnDisk));
    std::vector<std::string> written;
    const Result<FileInfo> config =
        WriteFile(root / kConfigFile, AsBytes(kConfigText), WriteMode::kCreate, Durability::kOnDisk);
    if (config) written.emplace_back(kConfigFile);
    if (!config && config.GetError().code != ErrorCode::kExists) return config.GetError();
    GALLEY_ASSIGN(const bool added_rules, AppendMissingLines(root / ".gitignore", MissingIgnoreRules));
    if (added_rules) written.emplace_back(".gitignore");
    GALLEY_ASSIGN(const bool added_attributes,
                  AppendMissingLines(root / ".gitattributes", MissingAttributes));
    if (added_attributes) written.emplace_back(".gitattributes");
    const DriverWords driver = SetUpDriver(root);

    if (common.json) {
      PrintJson({{"project", root.Text()}, {"written", written}, {"merge_driver", driver.name}});
      return ExitCode::kDone;
    }
    for (const std::string& name : written) PrintLine("wrote " + (root / name).Text());
    if (!driver.sentence.empty()) PrintLine(driver.sentence);
    PrintLine(config ? "Now run `galley cook`, and commit the .meta files that it writes."
                     : root.Text() + " is a galley project already");
    return ExitCode::kDone;
  }

 private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> MakeInit() {
  return std::make_unique<Init>();
}

}  // namespace galley::cli
