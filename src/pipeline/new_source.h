// Files that galley itself puts in a project.
#pragma once

#include "pipeline/config/step_table.h"
#include "vfs/mount.h"

namespace galley {

struct Project;

/// Why a file at `path` would not be a source, if it would not.
Status CheckCanBeSource(const StepTable& steps, const ProjectConfig& config, const VirtualPath& path);

/// Fails if a folder on the way to `path` is a link, since a scan does not go through those.
Status CheckNoLinkAbove(const Mount& sources, const VirtualPath& path);

/// Replaces no file but one of galley's that a power cut emptied. False if one with the same bytes is there
/// already.
Result<bool> WriteNewFile(Mount& sources, const VirtualPath& path, ByteSpan bytes);

/// All three, for a path that a caller gave. Takes no lock.
Status WriteNewSource(Project& project, std::string_view path, ByteSpan bytes);

}  // namespace galley
