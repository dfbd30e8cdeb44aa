#pragma once

#include "vfs/mount.h"

namespace galley {

/// Reads galley.toml or a sidecar. One far larger than any real one is refused unread, as `kUnsupported`.
Result<FileContent> ReadSettingsFile(const Mount& mount, const VirtualPath& path);

}  // namespace galley
