// Moving sources so that their ids, their old names and the paths written in them all keep working.
#pragma once

#include "pipeline/query/inspection.h"

namespace galley {

struct MovedSource {
  VirtualPath from;
  VirtualPath to;
};

/// Moves a source with its sidecar, or a folder with all in it, and adds each old path to its sidecar's
/// aliases. Never replaces a file, and undoes what it did if it fails. Changes files only: a scan takes that
/// in.
Result<std::vector<MovedSource>> MoveSources(const Inspection& inspection, const VirtualPath& from,
                                             const VirtualPath& to);

}  // namespace galley
