// What is known of every file in the project: that it is there, and the hash of its content.
//
// Paths are composed (NFC); the table remembers how each is spelled on disk. A sidecar shares its source's
// entry. Every method is safe on any thread.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <shared_mutex>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/stable_map.h"
#include "pipeline/files/former_paths.h"
#include "pipeline/files/scanner.h"
#include "pipeline/store/row.h"

namespace galley {

struct FileFacts {
  bool exists = false;
  ByteSize size;
  Stamp sidecar = Stamp::kNone;
  Hash content;  ///< Zero while it is not known.
};

struct FileChange {
  VirtualPath path;
  bool appeared_or_vanished = false;
  bool was_hashed = false;  ///< So someone needs its new hash.
};

struct FileChanges {
  std::vector<FileChange> files;
  bool folder_links_changed = false;
};

struct HashedBytes {
  Bytes bytes;
  Hash hash;
};

class FileTable {
 public:
  explicit FileTable(Mount& mount) : mount_(mount) {}

  /// Brings the table up to date within the scan's roots. The first scan reports only files hashed before.
  FileChanges Apply(Scan scan);

  FileFacts Facts(const VirtualPath& path) const;

  /// What the last scan saw of a file or a sidecar. `Stamp::kNone` if it saw none.
  Stamp ScannedStamp(const VirtualPath& path) const;

  /// Visits each path that has a file or a sidecar. `visit` must not use the table.
  void ForEach(const std::function<void(const VirtualPath&, const FileFacts&)>& visit) const;

  /// The files whose folded name is `folded_name`, sorted.
  std::vector<VirtualPath> Named(const std::string& folded_name) const;

  /// `path` with any linked folder in it replaced by its target.
  VirtualPath ThroughLinks(VirtualPath path) const;

  /// Linked files whose targets lie within any of `changed`.
  std::vector<VirtualPath> LinksInto(const std::vector<VirtualPath>& changed) const;

  /// Links, and whatever else a scan has warned of, such as a link that leads nowhere.
  std::vector<VirtualPath> DoubtfulLinks() const;

  VirtualPath OnDisk(const VirtualPath& path) const;
  VirtualPath SidecarOnDisk(const VirtualPath& source) const;

  /// What scans found wrong, sorted by path.
  std::vector<Diagnostic> Problems() const;

  /// A larger file is never read, and has no hash: asking gives `ErrorCode::kUnsupported`.
  void SetSizeLimit(ByteSize limit) { size_limit_ = limit; }

  Result<HashedBytes> Read(const VirtualPath& path);

  /// As `Mount::ReadStart`. No result may rest on it.
  Result<Bytes> ReadStart(const VirtualPath& path, ByteSize size) const {
    return mount_.ReadStart(OnDisk(path), size);
  }

  /// The hash as of the last scan or read. Reads the file if there is none.
  Result<Hash> Content(const VirtualPath& path);

  /// The hash as of this moment.
  Result<Hash> Verify(const VirtualPath& path);

  /// galley has just written the sidecar of `source`, and a scan should not report that.
  void NoteSidecar(const VirtualPath& source, Stamp stamp);

  /// The sidecar of `source` may not be the one that the last scan saw, so the next scan must report it.
  void DoubtSidecar(const VirtualPath& source);

  /// Hashes outlive the process as rows.
  void Reserve(std::size_t count) { entries_.Reserve(count); }
  bool LoadRow(ByteSpan key, ByteSpan value);
  std::vector<Row> TakeChangedRows(RowSelection selection);

  FormerPaths former_paths;

 private:
  struct Entry {
    // A job may read a file before a scan sees it change, and others that use it must still be told. So what
    // scans saw is kept apart from what was hashed.
    Stamp seen = Stamp::kNone;
    Stamp hashed = Stamp::kNone;
    Stamp sidecar = Stamp::kNone;
    Hash content;
    ByteSize size;
    std::uint32_t file_scan = 0;  ///< The last scan to find the file.
    std::uint32_t sidecar_scan = 0;
    bool content_is_current = false;
    bool sidecar_is_young = false;

    /// Someone found `stamp` at the path. Folders can move away and back with no stamp changing, so if it is
    /// not what the last scan saw, the next scan must report the path even if it sees the same again.
    void Meet(Stamp stamp) {
      if (seen != Stamp::kNone && seen != stamp) seen = Stamp::kUnsure;
    }

    FileFacts Facts() const {
      return {seen != Stamp::kNone, size, sidecar, content_is_current ? content : Hash{}};
    }
  };

  void ApplyFile(VirtualPath& path, const Scan::File& file, std::vector<FileChange>& changes);
  void DropUnseen(const Scan& scan, std::vector<FileChange>& changes);
  void DropIfUnseen(const VirtualPath& path, Entry& entry, const Scan& scan,
                    std::vector<FileChange>& changes);
  const Error& NoteFailure(const VirtualPath& path, const Error& error);
  Status CheckSize(ByteSize size) const;
  VirtualPath Spelled(const VirtualPath& path) const;

  Mount& mount_;
  mutable std::shared_mutex mutex_;
  StableMap<VirtualPath, Entry> entries_;
  std::atomic<std::uint32_t> scan_number_ = 0;
  std::atomic<ByteSize> size_limit_ = ByteSize{UINT64_MAX};
  std::unordered_map<VirtualPath, VirtualPath> spellings_;  ///< Only those that are not composed on disk.
  std::unordered_set<VirtualPath> folders_;
  std::map<VirtualPath, Scan::Link> links_;
  std::map<VirtualPath, Diagnostic> problems_;
  std::vector<VirtualPath> changed_rows_;

  /// Built when a reference first fails to match exactly, which in many projects is never.
  mutable std::optional<std::unordered_map<std::string, std::vector<VirtualPath>>> by_name_;
};

}  // namespace galley
