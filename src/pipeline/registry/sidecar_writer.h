// Makes a source's sidecar hold its id, once the source has cooked. Each file that is written here is on the
// disk by the time that `Project::unsynced_sidecars` has been synced.
#pragma once

#include "pipeline/project.h"

namespace galley {

/// Returns the suffix that a new sidecar of the source gets: `.meta`, unless another tool has that name.
inline std::string_view SuffixOfNewSidecar(const SourceEntry& entry) {
  return entry.other_tool == OtherTool::kNone ? kSidecarSuffix : kSpareSidecarSuffix;
}

/// Returns where the source's own sidecar is on disk, or where a new one would go.
VirtualPath OwnSidecarPath(const Project& project, const SourceEntry& entry);

/// Writes a sidecar for a source that has none, and left none behind by a move. Needs no lock.
/// `ErrorCode::kExists` if someone has just made one.
Result<Stamp> CreateSidecar(Project& project, const VirtualPath& file, AssetId id);

/// Records what CreateSidecar did. The caller holds the project's mutex, as for what follows.
void NoteCreatedSidecar(Project& project, SourceEntry& entry, const VirtualPath& file, Stamp stamp);

/// Creates, moves or edits the sidecar, as needed.
Status WriteSidecar(Project& project, SourceEntry& entry);

}  // namespace galley
