// Where sources used to be, as the aliases in their sidecars tell. galley never edits a source, so the paths
// that are written in one must keep resolving after `galley mv` moves either end.
#pragma once

#include <map>
#include <set>
#include <shared_mutex>
#include <vector>

#include "pipeline/files/name_index.h"

namespace galley {

/// Every method is safe on any thread.
class FormerPaths {
 public:
  void Set(const VirtualPath& source, const std::vector<std::string>& aliases);

  bool IsEmpty() const;
  std::vector<VirtualPath> Of(const VirtualPath& source) const;

  /// Returns the former paths that differ from `path` at most in letter case, each with its source.
  std::map<VirtualPath, VirtualPath> SpelledLike(const VirtualPath& path) const;

  /// Searches the former paths as `NameIndex::Nearest` does.
  NearestFiles Nearest(const VirtualPath& folder, std::string_view written, const ModelFolders& models) const;

 private:
  mutable std::shared_mutex mutex_;
  std::map<VirtualPath, std::vector<VirtualPath>> by_source_;
  std::map<std::string, std::set<std::pair<VirtualPath, VirtualPath>>> by_folded_path_;
  mutable NameIndex names_;
};

}  // namespace galley
