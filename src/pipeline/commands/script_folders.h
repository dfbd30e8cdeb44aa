// Lists the files in and below a script's folder that may shape its output.
//
// A folder that holds only tools is the script's own, and everything in it and below it counts. A folder that
// the script shares with other things is different: it may be the project's top folder or one above that, a
// folder that holds sources, or a folder such as Downloads. There an edit to one texture, or a log that
// someone writes, must not run every command again. So only code counts there, and other files only if the
// code names them. The walk leaves such a folder only for subfolders that hold code.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pipeline/files/stamp.h"
#include "vfs/virtual_path.h"

namespace galley {

/// The names in one folder, without sidecars, hidden files and caches. Each list is sorted.
struct ScriptFolderListing {
  Stamp stamp = Stamp::kNone;
  std::vector<std::string> code;
  std::vector<std::string> others;  ///< Every other file, sources included.
  std::vector<std::string> folders;
  ByteSize size_of_others;  ///< Leaves out the sources.
  bool holds_sources = false;
};

struct ScriptFolder {
  DiskPath path;
  std::string
      relative;  ///< The way here from the folder in which the walk began. It ends with `/` or is empty.
  bool is_shared = false;
  std::shared_ptr<const ScriptFolderListing> listing;
};

/// Keeps each listing until its folder changes, so a second walk costs one `stat` for each folder. For one
/// thread at a time.
class ScriptFolderWalker {
 public:
  using SourceTest = std::function<bool(const VirtualPath&)>;

  /// `is_source` tells whether the project would cook a file at that path.
  ScriptFolderWalker(DiskPath root, SourceTest is_source)
      : root_(std::move(root)), is_source_(std::move(is_source)) {}

  /// `start` has no links in it. The order depends only on the names.
  std::vector<ScriptFolder> Walk(const DiskPath& start);

 private:
  /// Nothing if the folders that are not shared hold far more than a tool would.
  std::optional<std::vector<ScriptFolder>> TryWalk(const DiskPath& start, bool is_shared);
  bool IsAlwaysShared(const DiskPath& folder) const;
  std::optional<VirtualPath> InProject(const DiskPath& path) const;
  std::shared_ptr<const ScriptFolderListing> Listing(const DiskPath& folder);
  ScriptFolderListing ReadListing(const DiskPath& folder) const;

  DiskPath root_;
  SourceTest is_source_;
  std::map<std::string, std::shared_ptr<const ScriptFolderListing>> listings_;
};

}  // namespace galley
