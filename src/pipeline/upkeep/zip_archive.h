#pragma once

#include "pipeline/upkeep/outside_files.h"

namespace galley {

/// Unpacks into the empty `folder`, and gives the files that are there, sorted. Clutter is left out. The
/// whole archive is refused, before anything is written, if an entry is a link or would land outside the
/// folder, or if the entries come to more than `limit`.
Result<std::vector<OutsideFile>> UnpackZip(const DiskPath& archive, const DiskPath& folder, ByteSize limit);

}  // namespace galley
