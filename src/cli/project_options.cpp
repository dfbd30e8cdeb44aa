#include "cli/project_options.h"

#include "base/try.h"
#include "cli/modules.h"
#include "pipeline/config/project_config.h"
#include "pipeline/coordinator.h"
#include "pipeline/project_folders.h"
#include "platform/files.h"
#include "steps/setting_text.h"

namespace galley::cli {

Result<DiskPath> FindProject(const CommonOptions& common, const std::string& folder) {
  if (DiskPath(folder).IsAbsolute()) return FindProjectFolder(DiskPath(folder));
  if (!common.project.empty() || !folder.empty()) return FindProjectFolder(DiskPath(common.project) / folder);
  GALLEY_ASSIGN(const DiskPath current, FindProjectFolder(DiskPath(".")));
  for (DiskPath above = current;; above = above.Parent()) {
    if (StatFile(above / kConfigFile)) return above;
    if (above.Parent() == above) return current;
  }
}

Argument QualityArgument(std::string& target, std::string help) {
  return {"--quality", std::move(help), &target, Argument::Need::kOptional, {"fast", "normal", "best"}};
}

std::vector<Argument> CookOptions::Spec() {
  return {{"DIR", "The project's folder", &folder},
          platform.Spec(),
          QualityArgument(quality, "How hard encoders try. Default: normal"),
          {"--frozen", "Fail rather than write a sidecar, for CI", &frozen},
          {"--strict", "Treat warnings as errors", &strict},
          {"--cache",
           "The shared cache: a folder, or a file://, http://, https:// or s3:// URL; or off. Default: "
           "GALLEY_CACHE, else galley.toml's",
           &cache.url},
          {"--cache-mode",
           "Default: read-write",
           &cache.mode,
           Argument::Need::kOptional,
           {"read-write", "read-only"}}};
}

Result<CoordinatorOptions> CookOptions::Resolve(const CommonOptions& common) const {
  GALLEY_ASSIGN(const DiskPath root, FindProject(common, folder));
  GALLEY_ASSIGN(const PlatformName name, platform.Get());
  // A misspelt name is refused before any file is made for it. A broken galley.toml is reported by the scan.
  if (!ParsePlatform(name.Text())) {
    if (const Result<ProjectConfig> config = ReadConfig(*MountFolder(root))) GALLEY_TRY(config->Check(name));
  }
  return CoordinatorOptions{.project = root.Text(),
                            .quality = ParseQuality(quality).value_or(Quality::kNormal),
                            .threads = common.jobs,
                            .frozen = frozen,
                            .platform_name = name.Text()};
}

Result<std::unique_ptr<ProjectCoordinator>> OpenCoordinator(const CoordinatorOptions& options,
                                                            const std::shared_ptr<remote::Team>& team,
                                                            Trace* trace) {
  GALLEY_ASSIGN(auto coordinator, OpenCoordinatorWith(options, {.remote = team, .trace = trace}));
  GALLEY_TRY(RegisterModules(*coordinator));
  return coordinator;
}

}  // namespace galley::cli
