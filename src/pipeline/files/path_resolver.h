// Finds the file that a path written in a source means. It looks only at the file table, never the disk, so
// the answer is the same on every system.
#pragma once

#include <optional>
#include <string_view>

#include "galley/importer.h"
#include "pipeline/files/file_table.h"

namespace galley {

struct ResolvedPath {
  VirtualPath path;
  std::optional<Diagnostic> warning;
};

/// Errors have `ErrorCode::kNotFound`. No message holds the source's own path, so each may be cached.
Result<ResolvedPath> ResolvePath(const FileTable& files, const VirtualPath& source, std::string_view written,
                                 PathSearch search);

}  // namespace galley
