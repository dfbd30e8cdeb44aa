#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/output.h"
#include "merge/git_driver.h"

namespace galley::cli {
namespace {

class Merge final : public Command {
 public:
  CommandSpec Spec() override {
    return {"merge",
            "Merge two versions of a level, prefab or sidecar, by actor and by key. git runs this",
            {{"BASE", "The version that both started from: git's %O", &base_, Argument::Need::kRequired},
             {"OURS", "Our version, which the result replaces: git's %A", &ours_, Argument::Need::kRequired},
             {"THEIRS", "Their version: git's %B", &theirs_, Argument::Need::kRequired},
             {"PATH", "The file's name in messages: git's %P. Default: OURS", &path_}}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const std::vector<merge::Conflict> conflicts,
                  merge::MergeFiles({DiskPath(base_), DiskPath(ours_), DiskPath(theirs_)}));
    const std::string& path = path_.empty() ? ours_ : path_;
    std::vector<Diagnostic> errors;
    errors.reserve(conflicts.size());
    for (const merge::Conflict& conflict : conflicts)
      errors.push_back({Severity::kError, path, conflict.line, conflict.message, conflict.help});
    if (!errors.empty() && errors.back().help.empty())
      errors.back().help = "keep one side of each conflict, and delete the markers";
    for (const Diagnostic& error : errors) PrintDiagnostic(error);
    if (common.json) PrintJson({{"path", path}, {"clean", errors.empty()}, {"diagnostics", ToJson(errors)}});
    return errors.empty() ? ExitCode::kDone : ExitCode::kFailed;
  }

 private:
  std::string base_;
  std::string ours_;
  std::string theirs_;
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> MakeMerge() {
  return std::make_unique<Merge>();
}

}  // namespace galley::cli
