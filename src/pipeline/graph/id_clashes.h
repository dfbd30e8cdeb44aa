// What happens when two sidecars hold one id.
//
// If the registry knows one of the two sources by that id, that source keeps it. The other is given a new id,
// but its sidecar is only rewritten if that cannot redirect a reference: either the source is a copy of the
// holder, or no source refers to the id or to a sub-asset's id that comes from it. Otherwise the
// source fails, and so does each source that refers to the id, until someone runs `galley new-id`.
//
// A copy has the same bytes and the same settings as the holder, and every file that it reads or names by
// path is the holder's own or a copy of that in turn. One model file with two different textures is two
// assets.
//
// If the registry knows neither source, neither gets an id, and both fail.
#pragma once

#include "pipeline/project.h"

namespace galley {

/// Returns another source whose sidecar has the same id as that of `entry`: the holder, if there is one.
/// Null unless `entry.HasClashingClaim()`.
SourceEntry* RivalOf(const Project& project, const SourceEntry& entry);

/// Does the same even if `entry` is itself the holder.
SourceEntry* OtherSourceWithClaim(const Registry& registry, const SourceEntry& entry);

/// Returns the sources that refer by id to the source whose id is `id`, or to any of `import`'s sub-assets
/// under that id. They are sorted by path.
std::vector<VirtualPath> ReferrersById(Project& project, AssetId id, const SidecarChoices& choices,
                                       const ImportResult& import);

/// The error of a source that has no id, because nothing tells whether it or its rival is the copy.
Error UndecidedClash(const Project& project, const SourceEntry& entry);

/// Returns an error if the source has lost a clash, and rewriting its sidecar could redirect a reference. The
/// answer is only final once every stale source has been imported. `record` has the source's present import.
std::optional<Diagnostic> CheckClaim(Project& project, SourceEntry& entry, const SourceRecord& record);

/// Fails if a reference to `id` could mean either of two different sources. A nil id passes.
Status CheckIsUnambiguous(Project& project, AssetId id);

/// What people are told when the sidecar of `entry` is about to be rewritten with its new id.
Diagnostic NewIdNote(Project& project, const SourceEntry& entry);

}  // namespace galley
