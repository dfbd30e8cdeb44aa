// The file that -o names.
#pragma once

#include <string>

#include "base/try.h"
#include "outputs/output_file.h"
#include "platform/files.h"
#include "vfs/virtual_path.h"

namespace galley::cli {

inline std::string ExtensionOf(const std::string& file) {
  return VirtualPath::Trusted(file).Extension();
}

/// Writes an output that is made from `source`. It never replaces that file, even outside any project.
inline Status WriteOutputOf(const DiskPath& source, const OutputFile& output, ByteSpan bytes) {
  const Result<DiskPath> real_file = RealPath(output.path);
  const Result<DiskPath> real_source = RealPath(source);
  if (real_file && real_source && *real_file == *real_source)
    return Invalid(output.path.Text() + " is the source itself", "give -o another name");
  return WriteOutput(output, bytes);
}

}  // namespace galley::cli
