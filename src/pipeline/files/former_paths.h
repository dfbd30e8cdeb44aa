// Where sources used to be, as the aliases in their sidecars tell. galley never edits a source, so the paths
// that are written in one must keep resolving after `galley mv` moves either end.
#pragma once

#include <map>
#include <set>
#include <shared_mutex>
#include <vector>

#include "vfs/virtual_path.h"

namespace galley {

/// Every method is safe on any thread.
class FormerPaths {
 public:
  void Set(const VirtualPath& source, const std::vector<std::string>& aliases);

  bool IsEmpty() const;
  std::vector<VirtualPath> Of(const VirtualPath& source) const;

  /// The former paths whose folded name is `folded_name`, each with its source.
  std::map<VirtualPath, VirtualPath> Named(const std::string& folded_name) const;

 private:
  mutable std::shared_mutex mutex_;
  std::map<VirtualPath, std::vector<VirtualPath>> by_source_;
  std::map<std::string, std::set<std::pair<VirtualPath, VirtualPath>>> by_name_;
};

}  // namespace galley
