#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/partial_cook.h"
#include "pipeline/files/spelling.h"
#include "pipeline/upkeep/move.h"

namespace galley::cli {
namespace {

Result<VirtualPath> PathInProject(const ProjectView& project, std::string_view text) {
  const std::string root = project.Root().Text() + '/';
  const auto path = VirtualPath::Parse(Composed(text.starts_with(root) ? text.substr(root.size()) : text));
  if (!path)
    return Invalid(std::string(text) + " is outside the project", "give a path from the project's folder");
  return *path;
}

class Move final : public Command {
 public:
  CommandSpec Spec() override {
    return {"mv",
            "Move a source or a folder, keeping ids, old names and references",
            {{"FROM", "A path from the project's folder", &from_, Argument::Need::kRequired},
             {"TO", "The new path, or a folder to move it into", &to_, Argument::Need::kRequired},
             platform_.Spec()}};
  }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const Inspection& project = catalog.GetProject();
    GALLEY_ASSIGN(const VirtualPath from, PathInProject(project, from_));
    GALLEY_ASSIGN(VirtualPath to, PathInProject(project, to_));
    const Result<FileInfo> there = project.SourceFolder().Stat(to, Links::kFollow);
    if (to_.ends_with('/') || (there && there->type == FileType::kFolder)) to = to.Child(from.Name());

    const Result<std::vector<MovedSource>> moves = MoveSources(project, from, to);
    if (!moves) return Fail(common, "", moves.GetError());

    Json moved = Json::array();
    std::vector<std::string> published;
    for (const MovedSource& move : *moves) {
      moved.push_back({{"from", move.from.Text()}, {"to", move.to.Text()}});
      if (!common.json) PrintLine("moved " + move.from.Text() + " to " + move.to.Text());
      if (project.FindSource(move.from).value().is_published) published.push_back(move.to.Text());
    }

    // If another process is the writer, the new paths reach the manifest by its watching or by the next cook.
    Result<PartialCook> cook =
        published.empty() ? PartialCook{} : CookSome(OptionsOf(project, common), published);
    if (!cook && cook.GetError().code != ErrorCode::kBusy) return Fail(common, "", cook.GetError());
    const std::vector<Diagnostic> diagnostics = cook ? cook->Diagnostics() : std::vector<Diagnostic>();
    for (const Diagnostic& diagnostic : diagnostics) PrintDiagnostic(diagnostic);
    if (common.json) PrintJson({{"moved", moved}, {"diagnostics", ToJson(diagnostics)}});
    return cook && cook->Count(ImportOutcome::kFailed) > 0 ? ExitCode::kFailed : ExitCode::kDone;
  }

 private:
  std::string from_;
  std::string to_;
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeMove() {
  return std::make_unique<Move>();
}

}  // namespace galley::cli
