// The update from one packed build to the next.
#pragma once

#include "formats/layer_stack.h"
#include "vfs/mount.h"

namespace galley {

struct PatchReport {
  struct Share {
    std::size_t assets = 0;
    ByteSize size;  ///< Of the bytes that the patch stores for them.
  };

  Share added;
  Share changed;
  Share by_tools;  ///< Those of `changed` whose sources and settings are as they were.
  std::size_t removed = 0;
  ByteSize size;
};

/// Either build may have patches of its own. The caller commits the file.
Result<PatchReport> WritePatch(const LayerStack& old_build, const LayerStack& new_build, FileWriter& file);

}  // namespace galley
