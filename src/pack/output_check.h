// Keeps `pack` and `patch` from destroying a file that they did not write.
#pragma once

#include "formats/pak_layout.h"
#include "platform/files.h"

namespace galley {

/// Succeeds if a pak with `identity` may be written to `file`. That is so if nothing is there, or if what is
/// there was written for the same purpose: the same part of the same group, or a patch for the same group. An
/// empty file or a pak whose header is damaged may be replaced too, but never a source of a project.
Status CheckMayReplace(const DiskPath& file, const PakIdentity& identity);

}  // namespace galley
