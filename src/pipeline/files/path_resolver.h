// Finds the file that a path written in a source means. It looks only at the file table, never the disk, so
// the answer is the same on every system.
#pragma once

#include <optional>
#include <string_view>

#include "galley/importer.h"
#include "pipeline/config/glob.h"
#include "pipeline/files/file_table.h"

namespace galley {

struct ResolvedPath {
  VirtualPath path;
  std::optional<Diagnostic> warning;

  /// True if the file is just where the written path says. No other file can then take its place.
  bool is_exact = false;
};

inline VirtualPath StartOfSearch(const VirtualPath& source, PathSearch search) {
  return search == PathSearch::kFromRoot || search == PathSearch::kOnDisk ? VirtualPath() : source.Parent();
}

/// Errors have `ErrorCode::kNotFound`. No message holds the source's own path, so each may be cached.
Result<ResolvedPath> ResolvePath(const FileTable& files, const VirtualPath& source, std::string_view written,
                                 PathSearch search);

/// Artists paint in one format and ship another, so a model that names a missing picture gets one of the same
/// name with another extension. This returns the paths that are tried in place of `written`, best first.
std::vector<std::string> OtherPicturePaths(const FileTable& files, const VirtualPath& source,
                                           std::string_view written, PathSearch search);

/// A glob that is written in a source, split where its wildcards start.
struct AnchoredGlob {
  AnchoredGlob(const VirtualPath& source, std::string_view written);

  /// `path` as the source would write it, if it matches.
  std::optional<std::string> Match(const VirtualPath& path) const;

  std::string written_folder;
  std::optional<VirtualPath> folder;  ///< Nothing if it is outside the project.
  Glob rest;
};

/// Returns the files that a glob matches, sorted. Like a path, a glob also resolves from where the source
/// used to be. It is an error only if it starts in an ignored folder.
Result<std::vector<std::string>> ResolveGlob(const FileTable& files, const VirtualPath& source,
                                             std::string_view written);

}  // namespace galley
