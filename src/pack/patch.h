// The update from one packed build to the next.
#pragma once

#include <map>

#include "formats/layer_stack.h"
#include "platform/disk_path.h"

namespace galley {

struct PatchReport {
  struct Share {
    std::size_t assets = 0;
    ByteSize size;  ///< Of the bytes that the patches store for them.
  };
  struct File {
    std::string path;
    std::string group;
    ByteSize size;
  };

  Share added;
  Share changed;
  Share by_tools;  ///< Those of `changed` whose sources and settings are as they were.
  std::size_t removed = 0;
  ByteSize size;  ///< Of all the files.

  std::vector<File> files;              ///< The patch for main comes first.
  std::vector<std::string> new_groups;  ///< No player has these yet, so they ship as the new build's paks.
  std::vector<std::string> removed_groups;  ///< The patch for main takes these out of use.

  /// For each group that has lost assets to main, where every player gets them, the names of those assets.
  std::map<std::string, std::vector<std::string>> moved_to_main;
};

/// Writes the patch for main to `output`, and beside it one for each other group that both builds have and
/// that has changed. A patch holds nothing of any other group. Returns once they are all on the disk.
///
/// Each stack holds what `runtime::MountPaks` made of one folder, which may include patches.
Result<PatchReport> WritePatches(const LayerStack& old_build, const LayerStack& new_build,
                                 const DiskPath& output);

}  // namespace galley
