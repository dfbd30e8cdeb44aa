// A working file, such as a .blend, is no source while an export of it lies beside it. See `Exports`.
// The caller holds the project's mutex.
#pragma once

#include "pipeline/project.h"

namespace galley {

/// Whether `path` is skipped now. Keeps `project.working_files` up to date with that.
bool GivesWayToExport(Project& project, const VirtualPath& path, const Exports& exports);

/// Adds the known working files that any of `paths` could be an export of.
void AddWorkingFiles(const Project& project, std::vector<VirtualPath>& paths);

}  // namespace galley
