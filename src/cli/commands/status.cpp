#include <fmt/core.h>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/try.h"
#include "cli/catalog.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/registry_view.h"

namespace galley::cli {
namespace {

class ShowStatus final : public Command {
 public:
  CommandSpec Spec() override { return {"status", "Show what failed and what is stale", {platform_.Spec()}}; }

  Result<ExitCode> Run(const CommonOptions& common) override {
    GALLEY_ASSIGN(const Catalog catalog, Catalog::Open(common, platform_));
    Project& project = catalog.GetProject();
    const RegistryView registry(project);
    const std::vector<std::string> sources = registry.Sources();

    std::vector<std::string> failed;
    std::vector<std::string> removed;
    Json stale = Json::array();
    for (const std::string& path : sources) {
      SourceEntry& entry = *project.registry.FindSource(VirtualPath::Trusted(path));
      if (entry.failed) failed.push_back(path);
      if (entry.stale)
        stale.push_back(
            {{"path", path}, {"reason", WhyStale(project, entry).value_or("its record is damaged")}});
    }
    for (const RemovedSource& source : catalog.Removed()) removed.push_back(source.path.Text());
    std::sort(removed.begin(), removed.end());
    const std::vector<Diagnostic> diagnostics = WithoutNotes(registry.Diagnostics());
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
