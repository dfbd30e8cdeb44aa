// Blender never sees the project. It opens copies in a folder of its own, in which every path is rewritten to
// name another copy. Each is read through the import's context, so it is a recorded input and lies within the
// project.
#pragma once

#include <map>

#include "base/hash.h"
#include "galley/importer.h"
#include "platform/disk_path.h"

namespace galley::blender {

struct StagedImage {
  std::string path;            ///< The image's path from the source's folder.
  std::string staged;          ///< The name by which the staged copies refer to the image.
  std::optional<Error> error;  ///< Why a stand-in takes its place.
};

struct Stage {
  DiskPath source;
  int newest_version = 0;
  std::string newest_library;          ///< Empty if the source itself is the newest.
  std::map<Hash, StagedImage> images;  ///< The images, by the hash of their content.
};

/// Fails if a linked library cannot be read.
Result<Stage> StageBlend(ImportContext& context, const DiskPath& folder);

}  // namespace galley::blender
