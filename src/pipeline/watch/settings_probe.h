// Notices changes to galley.toml, and to the programs and scripts of its commands.
//
// Any of these may be a link, or lie outside the project, where no event reports a change to it. A change may
// make any source stale, so it calls for a scan of the whole project.
#pragma once

#include "pipeline/project.h"

namespace galley {

/// For one thread at a time. Each question compares with what the same question found the last time.
class SettingsProbe {
 public:
  /// Call it before galley.toml is read for the first scan, so that no change is lost in between.
  explicit SettingsProbe(Project& project) : project_(project), config_(ReadConfigState()) {}

  /// False while the file has only just been written, since its writer may not have finished.
  bool IsConfigQuiet() const;

  bool HasConfigChanged();

  /// Call it only once the project has been scanned. The first call compares with what that scan found.
  bool HaveToolsChanged();

 private:
  Hash ReadConfigState() const;
  Hash ReadToolsState() const;

  Project& project_;
  Hash config_;
  std::optional<Hash> tools_;
};

}  // namespace galley
