#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/output.h"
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

/// True if it had to write.
Result<bool> AddIgnoreRules(const DiskPath& file) {
  const Result<FileContent> old = ReadFile(file);
  if (!old && old.GetError().code != ErrorCode::kNotFound) return old.GetError();
  const std::string before(old ? AsText(old->bytes) : "");
  const std::string newline = before.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  std::string text = before.empty() || before.ends_with('\n') ? before : before + newline;
  const std::size_t size = text.size();
  for (const std::string_view rule : kIgnoreRules) {
    if (('\n' + text).find('\n' + std::string(rule) + newline) == std::string::npos)
      text.append(rule).append(newline);
  }
  if (text.size() == size) return false;
  GALLEY_TRY(WriteFile(file, AsBytes(text), WriteMode::kReplace, Durability::kOnDisk));
  return true;
}

class Init final : public Command {
 public:
  CommandSpec Spec() override {
    return {"init",
            "Write galley.toml and ignore rules",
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
    GALLEY_ASSIGN(const bool added_rules, AddIgnoreRules(root / ".gitignore"));
    if (added_rules) written.emplace_back(".gitignore");

    if (common.json) {
      PrintJson({{"project", root.Text()}, {"written", written}});
      return ExitCode::kDone;
    }
    for (const std::string& name : written) PrintLine("wrote " + (root / name).Text());
    PrintLine(written.empty() ? root.Text() + " is a galley project already"
                              : "Now run `galley cook`, and commit the .meta files that it writes.");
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
