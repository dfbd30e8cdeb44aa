// The content-addressed store: blobs by the hash of their bytes, and job records by the job's key.
//
// Creating a file costs more than a small job, so records and small blobs live in SQLite. A large blob is a
// file, written under a temporary name and renamed. Nothing here shares an inode with GameData, so an edit
// there cannot reach the store. Every entry is checked when it is read, and a damaged one is a miss.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_set>

#include "pipeline/store/database.h"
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
  Store(std::unique_ptr<Database> index, const DiskPath& folder);

  std::optional<Bytes> GetRecord(const Hash& key);
  Status PutRecord(const Hash& key, ByteSpan record);

  std::optional<Bytes> GetBlob(const Hash& hash);
  Status PutBlob(const Hash& hash, ByteSpan bytes);

  /// Makes all that was put outlive the process.
  Status Commit();

  /// Removes entries, oldest first, until the store fits `limit` or only those in `keep` are left.
  Result<TrimReport> Trim(ByteSize limit, const std::unordered_set<Hash>& keep);

 private:
  std::optional<Bytes> Select(const Hash& key);
  Status Change(const char* sql, std::initializer_list<Database::Argument> arguments);
  Status Mend(const Status& outcome);

  std::mutex mutex_;
  std::unique_ptr<Database> index_;
  std::unique_ptr<Mount> blobs_;
};

}  // namespace galley
