// Walks a project's folders with one stat for each file, across the pool.
#pragma once

#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "galley/diagnostic.h"
#include "pipeline/config/project_config.h"
#include "pipeline/files/stamp.h"
#include "vfs/mount.h"

namespace galley {

/// What a scan found. Paths are spelled as on disk, and come in no set order.
struct Scan {
  struct File {
    Stamp stamp = Stamp::kNone;
    ByteSize size;
    std::uint32_t name_size = 0;
    bool young = false;
  };

  /// Files of one folder, as one thread found them. A whole path for each would double the memory of a scan.
  struct Piece {
    VirtualPath folder;
    std::string names;  ///< End to end. Each is relative to the folder.
    std::vector<File> files;

    void Add(std::string_view name, const FileInfo& info, FileTime now);

    /// `visit` may change the path that it is given.
    void ForEach(const std::function<void(VirtualPath&, const File&)>& visit) const;
  };

  struct Link {
    VirtualPath path;
    VirtualPath target;
    FileType type = FileType::kFile;
    friend bool operator==(const Link&, const Link&) = default;
  };

  struct HashedFile {
    VirtualPath path;
    Stamp stamp = Stamp::kNone;
    Hash content;
  };

  std::vector<VirtualPath> roots;
  std::vector<HashedFile> hashed;  ///< Filled in by `FileTable::HashChanges`.
  std::vector<Piece> pieces;
  std::vector<VirtualPath> folders;
  std::vector<Link> links;  ///< Those that stay in the project. A linked folder is not walked a second time.
  std::vector<VirtualPath> unreadable;  ///< Files and folders that are left as they were last seen.
  std::vector<VirtualPath> litter;      ///< Unfinished writes of galley's.
  std::vector<Diagnostic> problems;
};

/// Called for each folder just before its names are read, on any thread.
using FolderHook = std::function<void(const VirtualPath&)>;

/// Whether a scan passes over `path` in silence: hidden files, backups, editors' temporaries, galley's own.
bool IsClutter(const VirtualPath& path);

/// Scans each of `roots`, which may be a file, a folder or nothing at all.
Scan ScanProject(const Mount& mount, const ProjectConfig& config, std::vector<VirtualPath> roots,
                 ThreadPool& pool, const FolderHook& before_listing);

}  // namespace galley
