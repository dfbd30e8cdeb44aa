// Tells whether two paths, or one path at two times, lead to the same file or folder.
#pragma once

#include <cstdint>
#include <optional>

#include "galley/result.h"
#include "platform/disk_path.h"

namespace galley {

/// The system may give a removed file's identity to a new one, though not while the old one is held open.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  friend bool operator==(const FileIdentity&, const FileIdentity&) = default;
};

struct FileNames {
  FileIdentity identity;
  std::uint64_t count = 1;  ///< More than one if the file has other hard links.
};

/// Follows symbolic links.
Result<FileNames> NamesOfFile(const DiskPath& path);

/// Nothing if `path` leads nowhere.
inline std::optional<FileIdentity> IdentityOf(const DiskPath& path) {
  const Result<FileNames> names = NamesOfFile(path);
  return names ? std::optional(names->identity) : std::nullopt;
}

}  // namespace galley
