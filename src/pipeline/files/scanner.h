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

inline constexpr std::string_view kStateFolder = ".galley";
inline constexpr std::string_view kOutputFolder = "GameData";

/// What a scan found. Paths are spelled as on disk, and come in no set order.
struct Scan {
  struct File {
    VirtualPath path;
    Stamp stamp = Stamp::kNone;
    ByteSize size;
    bool young = false;
  };
  struct Link {
    VirtualPath path;
    VirtualPath target;
    FileType type = FileType::kFile;
    friend bool operator==(const Link&, const Link&) = default;
  };

  std::vector<VirtualPath> roots;
  std::vector<std::vector<File>>
      files;  ///< In the pieces that threads made, since joining them costs memory.
  std::vector<VirtualPath> folders;
  std::vector<Link> links;  ///< Those that stay in the project. A linked folder is not walked a second time.
  std::vector<VirtualPath> unreadable;  ///< Files and folders whose contents are unknown, rather than gone.
  std::vector<VirtualPath> litter;      ///< Unfinished writes of galley's.
  std::vector<Diagnostic> problems;

  /// Makes the scan say nothing of these files, which are sorted: neither that they changed, nor that they
  /// went.
  void LeaveOut(const std::vector<VirtualPath>& paths);
};

/// Called for each folder just before its names are read, on any thread.
using FolderHook = std::function<void(const VirtualPath&)>;

/// Whether a scan passes over `path` in silence: hidden files, backups, editors' temporaries, galley's own.
bool IsClutter(const VirtualPath& path);

/// Scans each of `roots`, which may be a file, a folder or nothing at all.
Scan ScanProject(const Mount& mount, const ProjectConfig& config, std::vector<VirtualPath> roots,
                 ThreadPool& pool, const FolderHook& before_listing);

}  // namespace galley
