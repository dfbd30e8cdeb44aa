// galley as a merge driver of git's: the work that git asks of it, and telling a repository about it.
#pragma once

#include <array>

#include "base/project_names.h"
#include "merge/merge.h"
#include "platform/disk_path.h"

namespace galley::merge {

/// The name by which `.gitattributes` and git's configuration know the driver.
inline constexpr std::string_view kDriverName = "galley";

/// How the names of the files that it merges end.
inline constexpr std::array<std::string_view, 4> kMergedSuffixes = {".level", ".prefab", kSidecarSuffix,
                                                                    kSpareSidecarSuffix};

/// Merges the three files, and leaves the result in `files.ours`, as git expects. Returns the conflicts that
/// are left in it.
///
/// What cannot be merged by key, such as a Unity prefab, is merged line by line by git itself. If git is
/// missing, or would turn valid TOML into invalid TOML without a word, the files make one conflict.
Result<std::vector<Conflict>> MergeFiles(const Sides<DiskPath>& files);

enum class DriverState : std::uint8_t {
  kAdded,
  kPresent,  ///< It was as it should be, or is a command that a person has chosen.
  kNoRepository,
  kNoGit,
};

/// Names this program as the driver, in the configuration of the repository that `folder` is in.
Result<DriverState> InstallDriver(const DiskPath& folder);

}  // namespace galley::merge
