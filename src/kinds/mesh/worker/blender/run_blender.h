#pragma once

#include "kinds/mesh/worker/blender/stage.h"

namespace galley::blender {

struct Export {
  Bytes glb;
  std::vector<std::string> images;           ///< The staged names of those that its materials have.
  std::vector<std::string> lost_shape_keys;  ///< Objects.
  double unit = 1;                           ///< In metres.
};

/// Runs export.py on the staged source, working in `folder`. Fails if Blender is older than any staged file.
Result<Export> RunBlender(const Stage& stage, const DiskPath& folder, const Settings& settings);

}  // namespace galley::blender
