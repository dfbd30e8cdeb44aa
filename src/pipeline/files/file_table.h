// What is known of every file in the project: that it is there, and the hash of its content.
//
// Paths are composed (NFC); the table remembers how each is spelled on disk. A sidecar shares its source's
// entry. Every method is safe on any thread.
//
//   file_table.cpp           questions about files, and their hashes
//   file_table_scan.cpp      taking in a scan
//   file_table_search.cpp    finding files by name, by glob, or in another letter case
//   file_table_sidecars.cpp  which file is a source's sidecar
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/stable_map.h"
#include "pipeline/files/block_hashes.h"
#include "pipeline/files/folder_tree.h"
#include "pipeline/files/former_paths.h"
#include "pipeline/files/scanner.h"
#include "pipeline/store/row.h"

namespace galley {

class RegistryFile;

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

/// What the project's settings make of a path.
enum class FileRole : std::uint8_t {
  kIgnored,
  kOther,  ///< No importer takes it.
  kSource,
  kModel,  ///< A source whose importer sets `StepInfo::owns_folder`.
};

/// Whether a search also finds the paths that sources had before `galley mv`.
enum class PathsSearched : std::uint8_t { kPresent, kPresentAndFormer };

class FileTable {
 public:
  explicit FileTable(Mount& mount) : mount_(mount) {}

  /// Brings the table up to date within the scan's roots. The first scan reports only files hashed before.
  FileChanges Apply(Scan scan);

  /// Reads the files whose hashes will be needed as soon as the scan is applied: those that have changed, and
  /// new sources that need an id. It changes only `scan`, so it can be done before the project's mutex is
  /// taken.
  void HashChanges(Scan& scan, ThreadPool& pool);

  /// Returns how many files there are, not counting sidecars.
  std::size_t FileCount() const { return file_count_; }

  FileFacts Facts(const VirtualPath& path) const;

  /// What the last scan saw of a file or a sidecar. `Stamp::kNone` if it saw none.
  Stamp ScannedStamp(const VirtualPath& path) const;

  /// Visits each path that has a file or a sidecar. `visit` must not use the table.
  void ForEach(const std::function<void(const VirtualPath&, const FileFacts&)>& visit) const;

  /// Call before the first scan, and whenever the settings change. A scan of the whole project must follow.
  void SetRoles(std::function<FileRole(const VirtualPath&)> role_of);
  FileRole RoleOf(const VirtualPath& path) const;

  /// Returns the files whose paths differ from `path` at most in letter case, sorted.
  std::vector<VirtualPath> SpelledLike(const VirtualPath& path) const;

  /// Searches by bare name, as name_index.h describes. More than one result is a tie.
  std::vector<VirtualPath> Nearest(const VirtualPath& folder, std::string_view written,
                                   PathsSearched searched) const;

  /// Returns every file below `folder` that `glob` matches from there, and perhaps some others.
  std::vector<VirtualPath> MayMatch(const VirtualPath& folder, const Glob& glob) const;

  /// `path` with any linked folder in it replaced by its target.
  VirtualPath ThroughLinks(VirtualPath path) const;

  /// Returns the file that `path` leads to, if it is a link.
  std::optional<VirtualPath> TargetOfLink(const VirtualPath& path) const;

  /// Linked files whose targets lie within any of `changed`.
  std::vector<VirtualPath> LinksInto(const std::vector<VirtualPath>& changed) const;

  /// Links, and whatever else a scan has warned of, such as a link that leads nowhere.
  std::vector<VirtualPath> DoubtfulLinks() const;

  VirtualPath OnDisk(const VirtualPath& path) const;

  /// Returns the file that serves as the sidecar of `source`. That is `<source>.galley` if there is one, else
  /// `<source>.meta`, else a sidecar with no source whose name differs only in letter case. If there is none
  /// of these, returns where `<source>.meta` would be. The file may turn out to be another tool's.
  VirtualPath SidecarOnDisk(const VirtualPath& source) const;

  /// What scans found wrong, sorted by path.
  std::vector<Diagnostic> Problems() const;

  /// A larger file is never read, and has no hash: asking gives `ErrorCode::kUnsupported`.
  void SetSizeLimit(ByteSize limit) { size_limit_ = limit; }

  Result<HashedBytes> Read(const VirtualPath& path);

  /// True if the last scan found the file too large to be read whole without need.
  bool IsLarge(const VirtualPath& path) const { return Facts(path).size > kLargestWholeRead; }

  /// Hashes a file as `Read` does, but holds only a block of it at a time.
  Result<BlockHashes> HashBlocks(const VirtualPath& path);

  /// Reads a part of the content that `HashBlocks` found. See `ReadHashedBlocks`.
  Status ReadPart(const VirtualPath& path, const BlockHashes& hashes, std::uint64_t offset,
                  std::span<std::uint8_t> out) const {
    return ReadHashedBlocks(mount_, OnDisk(path), hashes, offset, out);
  }

  /// As `Mount::ReadStart`. No result may rest on it.
  Result<Bytes> ReadStart(const VirtualPath& path, ByteSize size) const {
    return mount_.ReadStart(OnDisk(path), size);
  }

  /// The hash as of the last scan or read. Reads the file if there is none.
  Result<Hash> Content(const VirtualPath& path);

  /// Returns the hash as `Content` does, for a file that is about to be imported. If the file is small, its
  /// bytes are kept for `TakeOrRead`, so that a cook of many new files does not read each of them twice.
  Result<Hash> ReadAhead(const VirtualPath& path);

  /// Returns the bytes that `ReadAhead` kept, if they are still those of the last scan. Otherwise reads the
  /// file.
  Result<HashedBytes> TakeOrRead(const VirtualPath& path);

  /// The hash as of this moment.
  Result<Hash> Verify(const VirtualPath& path);

  /// galley has just written `<source><suffix>` as the sidecar of `source`, and a scan should not report
  /// that.
  void NoteSidecar(const VirtualPath& source, std::string_view suffix, Stamp stamp);

  /// The sidecar of `source` may not be the one that the last scan saw, so the next scan must report it.
  void DoubtSidecar(const VirtualPath& source);

  /// Makes the next scan that covers the file report it, even if it has not changed.
  void DoubtFile(const VirtualPath& path);

  /// Reads the hashes that the last run saved. Returns false if any row is damaged. Call it before the first
  /// scan.
  bool Load(RegistryFile& file, std::size_t expected_count);
  std::vector<Row> TakeChangedRows(RowSelection selection);

  FormerPaths former_paths;

 private:
  struct SeenSidecar {
    Stamp stamp = Stamp::kNone;
    std::uint32_t scan = 0;  ///< The last scan to find the file.
    bool is_young = false;
  };

  /// A sidecar whose suffix is not exactly `.meta`. They are rare, so entries have no room for them.
  struct OddSidecar : SeenSidecar {
    std::string suffix;
  };

  /// A sidecar file, which is `<stem><suffix>`. With none, `seen` is null.
  struct SidecarFile {
    const SeenSidecar* seen = nullptr;
    const VirtualPath* stem = nullptr;
    std::string_view suffix;
  };

  struct Entry {
    // A job may read a file before a scan sees it change, and others that use it must still be told. So what
    // scans saw is kept apart from what was hashed.
    Stamp seen = Stamp::kNone;
    Stamp hashed = Stamp::kNone;
    SeenSidecar sidecar;
    Hash content;
    ByteSize size;
    std::uint32_t file_scan = 0;  ///< The last scan to find the file.
    bool content_is_current = false;

    /// Someone found `stamp` at the path. Folders can move away and back with no stamp changing, so if it is
    /// not what the last scan saw, the next scan must report the path even if it sees the same again.
    void Meet(Stamp stamp) {
      if (seen != Stamp::kNone && seen != stamp) seen = Stamp::kUnsure;
    }
  };

  // All of these need `mutex_` held.
  Entry& FindOrAdd(const VirtualPath& path);
  Entry& Add(VirtualPath path);
  FileFacts FactsOf(const VirtualPath& path, const Entry& entry) const;
  void ApplyFile(VirtualPath& path, const Scan::File& file, std::vector<FileChange>& changes);
  void DropUnseen(const Scan& scan, std::vector<FileChange>& changes);
  void DropIfUnseen(const VirtualPath& path, Entry& entry, const Scan& scan,
                    std::vector<FileChange>& changes);
  VirtualPath Spelled(const VirtualPath& path) const;
  void IndexName(const VirtualPath& path) const;
  void NoteAppeared(const VirtualPath& path);
  void NoteVanished(const VirtualPath& path);
  std::vector<VirtualPath> EntriesSpelledLike(const VirtualPath& path) const;
  void ApplySidecar(VirtualPath& path, const Scan::File& file, std::vector<FileChange>& changes);
  SidecarFile SidecarNamedAfter(const VirtualPath& stem, const Entry& entry) const;
  SidecarFile SidecarOf(const VirtualPath& source, const Entry& entry) const;
  void ReviewLetterCase(std::vector<FileChange>& changes);
  void PairByLetterCase(const std::vector<VirtualPath>& twins);

  /// `now` and `scan_before` are from before the file was read.
  void NoteHash(const VirtualPath& path, const FileInfo& info, const Hash& hash, FileTime now,
                std::uint32_t scan_before);
  const Error& NoteFailure(const VirtualPath& path, const Error& error);
  Status CheckSize(ByteSize size) const;

  void KeepBytes(HashedBytes file);

  Mount& mount_;
  std::atomic<std::size_t> file_count_ = 0;
  mutable std::shared_mutex mutex_;
  StableMap<VirtualPath, Entry> entries_;
  std::size_t scan_cursor_ = 0;  ///< A scan tends to find files in the order in which they were loaded.
  std::atomic<std::uint32_t> scan_number_ = 0;
  std::atomic<ByteSize> size_limit_ = ByteSize{UINT64_MAX};
  std::unordered_map<VirtualPath, VirtualPath> spellings_;  ///< Only those that are not composed on disk.
  std::unordered_set<VirtualPath> folders_;
  std::map<VirtualPath, Scan::Link> links_;
  std::map<VirtualPath, Diagnostic> problems_;
  std::vector<VirtualPath> changed_rows_;

  std::function<FileRole(const VirtualPath&)> role_of_ = [](const VirtualPath&) { return FileRole::kOther; };
  bool roles_are_new_ = true;

  std::unordered_map<VirtualPath, OddSidecar> odd_sidecars_;  ///< By the path without the suffix.

  /// The entries whose paths change when they are folded, by a hash of the folded path. Any other entry is
  /// found under the folded path itself.
  std::unordered_multimap<std::size_t, const VirtualPath*> unfolded_;

  /// Pairs a source that has no sidecar with a sidecar that has no source, in both directions.
  std::unordered_map<VirtualPath, VirtualPath> case_partners_;
  std::map<VirtualPath, Diagnostic> case_warnings_;

  std::mutex kept_mutex_;  ///< Guards the next two. No other lock is taken while it is held.
  StableMap<Hash, Bytes> kept_bytes_;
  ByteSize kept_size_;

  // Each of these is built by the first search that needs it, which in many projects never comes.
  mutable std::optional<NameIndex> names_;
  mutable ModelFolders model_folders_;  ///< Kept up to date while there is `names_`.
  mutable std::optional<FolderTree> tree_;
};

}  // namespace galley
