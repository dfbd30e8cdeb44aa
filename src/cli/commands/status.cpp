#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"

namespace galley::cli {
namespace {

class ShowStatus final : public Command {
 public:
  CommandSpec Spec() override { return {"status", "Show what failed and what is stale", {platform_.Spec()}}; }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    const Inspection& project = catalog.GetProject();
    const std::vector<SourceStatus> sources = project.Sources();

    std::vector<std::string> failed;
    std::vector<std::string> removed;
    Json stale = Json::array();
    for (const SourceStatus& source : sources) {
      if (source.has_failed) failed.push_back(source.path.Text());
      if (source.is_stale)
        stale.push_back({{"path", source.path.Text()}, {"reason", project.WhyStale(source.path)}});
    }
    for (const VirtualPath& path : project.Removed()) removed.push_back(path.Text());
    const std::vector<Diagnostic> diagnostics = WithoutNotes(project.Diagnostics());
    const ExitCode code = failed.empty() ? ExitCode::kDone : ExitCode::kFailed;

    if (common.json) {
      PrintJson({{"sources", sources.size()},
                 {"failed", failed},
                 {"stale", stale},
                 {"removed", removed},
                 {"diagnostics", ToJson(diagnostics)}});
      return code;
    }
    for (const Diagnostic& diagnostic : diagnostics) PrintDiagnostic(diagnostic, Stream::kOutput);
    for (const Json& each : stale)
      PrintLine(
          fmt::format("{}: stale: {}", each["path"].get<std::string>(), each["reason"].get<std::string>()));
    for (const std::string& path : removed) PrintLine(path + ": removed since the last cook");
    PrintLine(fmt::format("{}: {} failed, {} stale", Counted(sources.size(), "source"), failed.size(),
                          stale.size()));
    return code;
  }

 private:
  PlatformOption platform_;
};

}  // namespace

std::unique_ptr<Command> MakeStatus() {
  return std::make_unique<ShowStatus>();
}

}  // namespace galley::cli
