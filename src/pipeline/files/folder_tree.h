// The project's files by folder, so that a glob looks only at the names that it could match.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "pipeline/config/glob.h"

namespace galley {

class FolderTree {
 public:
  /// `file` must outlive the tree. Every file is added before the first search.
  void Add(const VirtualPath& file);

  /// Returns every file below `folder` that `glob` matches from there, and perhaps some others.
  std::vector<VirtualPath> MayMatch(const VirtualPath& folder, const Glob& glob);

 private:
  /// A file or a folder, under a key that is made from its name.
  using Keyed = std::pair<std::string, const VirtualPath*>;

  struct Folder {
    std::vector<const VirtualPath*> children;
    std::size_t file_count = 0;  ///< At any depth. It is zero until `CountFiles` has been here.

    // The children sorted by name in lower case, and by that name reversed. The first search makes them.
    std::vector<Keyed> by_start;
    std::vector<Keyed> by_end;

    /// Returns the children that begin as `pattern` does or those that end as it does, whichever are fewer.
    std::span<const Keyed> Narrow(std::string_view pattern);
  };

  std::size_t CountFiles(const VirtualPath& path);
  std::span<const Keyed> RarestAnywhere(std::span<const std::string> patterns);
  void Gather(const VirtualPath& path, std::span<const std::string> patterns,
              std::vector<VirtualPath>& files);

  std::unordered_map<VirtualPath, Folder> folders_;
  Folder everything_;  ///< Has every file and folder as its child, once a glob with `**` has needed that.
};

}  // namespace galley
