// Decides which id each source has, from its sidecar and from what the registry remembers.
//
//   its sidecar's id is free, or was a vanished source's    it takes the id, and that source's record
//   its sidecar's id is another source's                    it gets a new id: see graph/id_clashes.h
//   two sidecars have one id, and neither is known          neither gets an id
//   no sidecar, and the content of a vanished source        it was moved, and takes that id and record
//   no sidecar, and the content that it last cooked with    its sidecar was lost, and it keeps its id
//   no sidecar                                              a new id, from its path and its content
//
// No id is written here. A sidecar is made to agree only when its source has cooked. Until then a new id is
// provisional, and changes with the file: two different files may both start out empty, or as broken exports.
#pragma once

#include <vector>

#include "pipeline/project.h"

namespace galley {

struct RemovedSource {
  VirtualPath path;
  AssetId id;
  /// If the file is still there and only the program has changed, this names the importer that it now lacks.
  std::string missing_importer;
};

struct IdentityChanges {
  std::vector<VirtualPath> affected;  ///< Paths that gained or lost a source, an id or a name.
  std::vector<std::string> names;     ///< Chosen names that were taken up or given up.
  std::vector<AssetId> claims;        ///< Ids for which a clash has begun, has ended, or goes on.
  std::vector<RemovedSource> removed;
};

/// Brings the entries for `paths` into line with the file table.
IdentityChanges Identify(Project& project, std::vector<VirtualPath> paths, ThreadPool& pool);

/// The same for every file and every entry.
IdentityChanges IdentifyAll(Project& project, ThreadPool& pool);

/// Returns the first id that is derived from these, and that no source or sidecar has.
AssetId FirstFreeId(const Registry& registry, AssetId parent, const VirtualPath& path, const Hash& content);

/// Whether the entry's id is provisional, and was derived from other bytes than `content`.
bool HasOutdatedId(const Project& project, const SourceEntry& entry, const Hash& content);

}  // namespace galley
