// Makes a source's sidecar hold its id, once the source has cooked.
#pragma once

#include "pipeline/project.h"

namespace galley {

/// For a source with no sidecar, and none left behind by a move. Needs no lock.
/// `ErrorCode::kExists` if someone has just made one.
Result<Stamp> CreateSidecar(Project& project, const VirtualPath& source, AssetId id);

/// Records what CreateSidecar did. The caller holds the project's mutex, as for what follows.
void NoteCreatedSidecar(Project& project, SourceEntry& entry, Stamp stamp);

/// Creates, moves or edits the sidecar, as needed.
Status WriteSidecar(Project& project, SourceEntry& entry);

}  // namespace galley
