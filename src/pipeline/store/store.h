// The content-addressed store: blobs by the hash of their bytes, and job records by the job's key.
//
// Creating a file costs more than a small job, so records and small blobs live in SQLite. A large blob is a
// file, written under a temporary name and renamed. Nothing here shares an inode with GameData, so an edit
// there cannot reach the store. Every entry is checked when it is read, and a damaged one is a miss.
//
// The writers of all platforms share one store. An entry never changes its meaning, so they need only take
// turns at the index. Each sees what the others have committed.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "base/brief_mutex.h"
#include "base/stable_map.h"
#include "pipeline/store/database.h"
#include "pipeline/store/write_turns.h"
#include "vfs/mount.h"

namespace galley {

struct TrimReport {
  ByteSize before;
  ByteSize after;
  std::size_t removed = 0;
};

/// Every method is safe on any thread.
class Store {
 public:
  static Result<std::unique_ptr<Store>> Open(const DiskPath& folder);
  Store(std::unique_ptr<Database> index, WriteTurns turns, const DiskPath& folder);

  std::optional<Bytes> GetRecord(const Hash& key);
  Status PutRecord(const Hash& key, ByteSpan record);

  std::optional<Bytes> GetBlob(const Hash& hash);
  Status PutBlob(const Hash& hash, ByteSpan bytes);

  /// Makes all that was put outlive the process.
  Status Commit();

  /// Removes entries, oldest first, until the store fits `limit` or only those in `keep` are left. No other
  /// process may have the store open.
  Result<TrimReport> Trim(ByteSize limit, const std::unordered_set<Hash>& keep);

 private:
  struct Entry {
    ByteSize size;
    std::optional<Bytes> value;  ///< Nothing for a blob that is a file.
  };
  using Entries = StableMap<Hash, Entry>;

  std::optional<Bytes> Select(const Hash& key);
  Status Put(const Hash& key, Entry entry);

  // Each of these takes the lock on `index_mutex_` as proof that it is held.
  using IndexLock = std::lock_guard<std::mutex>;
  Status WriteOut(const Entries& entries, const IndexLock& lock);
  void ListKeys(const IndexLock& lock);
  Status Mend(const Status& outcome, const IndexLock& lock);

  std::unique_ptr<Mount> blobs_;

  std::mutex index_mutex_;  ///< Taken before memory_mutex_.
  std::unique_ptr<Database> index_;
  WriteTurns turns_;
  std::size_t misses_ = 0;
  std::int64_t last_listed_row_ = 0;       ///< `keys_` has the key of every row up to this one.
  std::int64_t listed_data_version_ = -1;  ///< SQLite changes this number when another process commits.

  // Puts gather here, so that no job waits while the index is written.
  BriefMutex memory_mutex_;
  Entries fresh_;
  Entries committing_;
  ByteSize fresh_size_;

  /// Half of each key in the index. Made once many look-ups have missed, as in a first cook, to spare the
  /// rest.
  std::optional<StableMap<std::uint64_t, bool>> keys_;
  std::chrono::milliseconds keys_listed_at_{};
};

}  // namespace galley
