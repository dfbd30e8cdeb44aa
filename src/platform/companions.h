// Finds the files that are installed with galley, such as galley-worker and the dashboard's server.
#pragma once

#include <string_view>

#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

/// Names the folder that galley's programs are installed in, for a studio's own program that lies elsewhere.
/// Call it before starting any thread.
void SetProgramsFolder(DiskPath folder);

/// Returns the path of a file, given relative to the folder of galley's programs. If there is no such file
/// relative to this program, it is taken to be in the folder given to SetProgramsFolder.
Result<DiskPath> FindCompanion(std::string_view relative_path);

}  // namespace galley
