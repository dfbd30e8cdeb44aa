// The file that -o names.
#pragma once

#include <string>

#include "base/try.h"
#include "platform/files.h"
#include "vfs/virtual_path.h"

namespace galley::cli {

inline std::string ExtensionOf(const std::string& file) {
  return VirtualPath::Trusted(file).Extension();
}

/// Refuses to write over `source`, which galley never changes. Makes any missing folders.
inline Status WriteOutput(const DiskPath& file, ByteSpan bytes, const DiskPath& source) {
  const Result<DiskPath> real_file = RealPath(file);
  const Result<DiskPath> real_source = RealPath(source);
  if (real_file && real_source && *real_file == *real_source)
    return Invalid(file.Text() + " is the source itself", "give -o another name");
  GALLEY_TRY(CreateFolders(file.Parent()));
  GALLEY_TRY(WriteFile(file, bytes, WriteMode::kReplace));
  return {};
}

}  // namespace galley::cli
