// What a source's record reads and refers to, among the files as they stand.
#pragma once

#include <vector>

#include "pipeline/project.h"

namespace galley {

/// The edges that a record implies, as files stand now.
Edges EdgesOf(Project& project, const SourceEntry& entry, const SourceRecord& record);

/// Whether the import refers to an id that no source is yet known to have.
bool RefersToUnknownId(Project& project, const ImportResult& import);

/// The files that a record reads or refers to. For one that the table lacks: where it is most likely to be.
/// Needs no lock.
std::vector<VirtualPath> FilesNamedBy(const FileTable& files, const VirtualPath& source,
                                      const SourceRecord& record);

}  // namespace galley
