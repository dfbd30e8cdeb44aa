// Makes a source's sidecar hold its id, once the source has cooked. Each file that is written here is on the
// disk by the time that `Project::unsynced_sidecars` has been synced.
//
// The writing is done without the project's mutex, and the registry is told afterwards. The writer of another
// platform may be doing the very same, and if it has just created the same file, that one is taken.
#pragma once

#include "pipeline/project.h"

namespace galley {

/// Returns the suffix that a new sidecar of the source gets: `.meta`, unless another tool has that name.
inline std::string_view SuffixOfNewSidecar(const SourceEntry& entry) {
  return entry.other_tool == OtherTool::kNone ? kSidecarSuffix : kSpareSidecarSuffix;
}

/// Returns where the source's own sidecar is on disk, or where a new one would go.
VirtualPath OwnSidecarPath(const Project& project, const SourceEntry& entry);

/// Whether the source cannot be published as it is, because its sidecar lacks its id.
inline bool NeedsIdWritten(const Project& project, const SourceEntry& entry) {
  return entry.claimed != entry.id && project.sidecars != Sidecars::kLeftAlone;
}

/// Writes `<source><suffix>` for a source that has no sidecar, and left none behind by a move. Fails with
/// `ErrorCode::kExists` if someone has just made one that says anything else.
Result<Stamp> CreateSidecar(Project& project, const VirtualPath& source, std::string_view suffix, AssetId id);

/// Tells the registry what `CreateSidecar` did. `entry` is the source's, or null if it has gone meanwhile.
void NoteCreatedSidecar(Project& project, SourceEntry* entry, const VirtualPath& source, AssetId id,
                        Stamp stamp);

/// What has to be done to give a source's sidecar its id.
struct SidecarWrite {
  enum class Action : std::uint8_t { kCreate, kEdit, kFollowMove };

  Action action = Action::kCreate;
  VirtualPath source;
  VirtualPath file;
  AssetId id;
  AssetId claimed;  ///< The id that the sidecar is known to hold, or nil.

  /// For kFollowMove, the sidecar that stayed behind. For an edit that settles a clash, the sidecar that
  /// keeps the id.
  std::optional<VirtualPath> other_file;
};

struct WrittenSidecar {
  Stamp stamp = Stamp::kUnsure;
  Bytes old_choices;  ///< The packed choices before and after an edit, which moves them to other lines.
  Bytes new_choices;
};

SidecarWrite PlanSidecarWrite(const Project& project, const SourceEntry& entry);

/// An error with any code but `ErrorCode::kSystem` means that the files have changed since the write was
/// planned.
Result<WrittenSidecar> WriteSidecar(Project& project, const SidecarWrite& write);

/// Tells the registry what `WriteSidecar` did. Returns true if that has changed the entry's `choices`.
bool NoteWrittenSidecar(Project& project, const SidecarWrite& write, const WrittenSidecar& written);

}  // namespace galley
