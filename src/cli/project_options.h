// The arguments that say which project a command means, and how it is to be cooked.
#pragma once

#include <memory>

#include "cli/command.h"
#include "pipeline/coordinator.h"
#include "platform/disk_path.h"
#include "remote/team.h"

namespace galley::cli {

/// Returns `folder`, relative to -C if that is given too. With neither, it returns the nearest folder upward
/// that has a galley.toml, else the current one.
Result<DiskPath> FindProject(const CommonOptions& common, const std::string& folder = {});

class PlatformOption {
 public:
  Argument Spec() {
    return {.names = "--platform",
            .help = "desktop, mobile, or a platform that galley.toml defines. Default: desktop",
            .target = &text_,
            .suggestions = {"desktop", "mobile"}};
  }
  Result<PlatformName> Get() const { return PlatformName::Parse(text_); }

 private:
  std::string text_ = "desktop";
};

Argument QualityArgument(std::string& target, std::string help);

enum class Warnings : std::uint8_t { kAllowed, kAreErrors };

/// The options that `cook` and `watch` share.
struct CookOptions {
  std::string folder;
  PlatformOption platform;
  std::string quality;
  bool frozen = false;
  bool strict = false;
  remote::CacheChoice cache;

  std::vector<Argument> Spec();
  Warnings GetWarnings() const { return strict ? Warnings::kAreErrors : Warnings::kAllowed; }
  Result<CoordinatorOptions> Resolve(const CommonOptions& common) const;
};

/// Opens a coordinator, and registers the program's modules with it. `team` may be null.
Result<std::unique_ptr<ProjectCoordinator>> OpenCoordinator(const CoordinatorOptions& options,
                                                            const std::shared_ptr<remote::Team>& team,
                                                            Trace* trace = nullptr);

}  // namespace galley::cli
