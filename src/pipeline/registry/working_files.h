// Files that an importer takes, and that may yet be no sources: a working file, such as a .blend, while an
// export of it lies beside it, and an include. See `Exports` and `IncludeTest`.
#pragma once

#include "pipeline/project.h"

namespace galley {

bool MayBeSkipped(const Importer& importer);

/// Whether `path` is skipped now. Keeps `project.working_files` up to date with that.
bool IsSkipped(Project& project, const VirtualPath& path, const Importer& importer);

/// Adds the known working files that any of `paths` could be an export of.
void AddWorkingFiles(const Project& project, std::vector<VirtualPath>& paths);

}  // namespace galley
