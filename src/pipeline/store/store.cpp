#include "pipeline/store/store.h"

#include <algorithm>

#include "base/byte_io.h"
#include "base/try.h"
#include "pipeline/store/hash_path.h"
#include "platform/system.h"

namespace galley {
namespace {

constexpr std::size_t kLargestInlineBlob = std::size_t{32} << 10U;

constexpr ByteSize kMostUncommitted = Mebibytes(64);
constexpr std::size_t kMissesWorthAList = 2000;

/// A list of keys that is older than this may lack too much of what another platform's writer has added.
constexpr std::chrono::milliseconds kLongestListAge{100};

/// One turn at the index writes no more than this, so that another process never waits long for its own.
constexpr std::size_t kMostRowsInTurn = 16384;
constexpr ByteSize kMostBytesInTurn = Mebibytes(16);

// Row ids give the order of age. A large blob's row has its size and no value.
constexpr Database::Schema kStoreSchema = {
    1, "CREATE TABLE entries (key BLOB NOT NULL UNIQUE, size INTEGER NOT NULL, value BLOB)"};

}  // namespace

Result<std::unique_ptr<Store>> Store::Open(const DiskPath& folder) {
  GALLEY_TRY(CreateFolders(folder));
  GALLEY_ASSIGN(WriteTurns turns, WriteTurns::Open(folder));
  // Opening may create the index, which two processes must not do at once.
  std::unique_ptr<Database> index;
  GALLEY_TRY(turns.Take([&]() -> Status {
    GALLEY_ASSIGN(index, Database::Open(folder / "index.db", kStoreSchema, Access::kReadWrite));
    // Keys are random, so a large cook touches the whole index. The cache grows only as it is used.
    return index->Query("PRAGMA cache_size = -65536");
  }));
  return std::make_unique<Store>(std::move(index), std::move(turns), folder);
}

Store::Store(std::unique_ptr<Database> index, WriteTurns turns, const DiskPath& folder)
    : blobs_(MountFolder(folder / "blobs")), index_(std::move(index)), turns_(std::move(turns)) {}

std::optional<Bytes> Store::GetRecord(const Hash& key) {
  const std::optional<Bytes> sealed = Select(key);
  const std::optional<ByteSpan> record = sealed ? Unsealed(key.bytes, *sealed) : std::nullopt;
  if (!record) return std::nullopt;
  return Bytes(record->begin(), record->end());
}

Status Store::PutRecord(const Hash& key, ByteSpan record) {
  Bytes sealed = Sealed(key.bytes, record);
  return Put(key, {{sealed.size()}, std::move(sealed)});
}

std::optional<Bytes> Store::GetBlob(const Hash& hash) {
  std::optional<Bytes> bytes = Select(hash);
  if (bytes && Hash::Of(*bytes) == hash) return bytes;
  Result<FileContent> file = blobs_->Read(PathOfHash(hash));
  if (file && Hash::Of(file->bytes) == hash) return std::move(file->bytes);
  // A put skips a file that is already there, so a damaged one has to go. If it cannot, it stays a miss.
  if (file) (void)blobs_->Remove(PathOfHash(hash));
  return std::nullopt;
}

Status Store::PutBlob(const Hash& hash, ByteSpan bytes) {
  const bool is_inline = bytes.size() <= kLargestInlineBlob;
  if (!is_inline) {
    const Result<FileInfo> old = blobs_->Stat(PathOfHash(hash), Links::kFollow);
    if (!old || old->size.bytes != bytes.size()) {
      // Renaming over a file makes ext4 flush the new one at once, which creating does not.
      if (old) GALLEY_TRY(blobs_->Remove(PathOfHash(hash)));
      const Result<FileInfo> written = blobs_->Write(PathOfHash(hash), bytes, WriteMode::kCreate);
      if (!written && written.GetError().code != ErrorCode::kExists) return written.GetError();
    }
  }
  return Put(hash,
             {{bytes.size()}, is_inline ? std::optional(Bytes(bytes.begin(), bytes.end())) : std::nullopt});
}

Status Store::Commit() {
  const std::lock_guard index_lock(index_mutex_);
  std::unique_lock lock(memory_mutex_);
  // What a failed commit left is tried again.
  if (committing_.IsEmpty()) {
    committing_ = std::exchange(fresh_, {});
  } else {
    std::exchange(fresh_, {}).ForEach([&](const Hash& key, Entry& entry) {
      committing_[key] = std::move(entry);
    });
  }
  const ByteSize size = std::exchange(fresh_size_, {});
  lock.unlock();

  Status written = WriteOut(committing_, index_lock);
  if (!written && Mend(written, index_lock)) written = WriteOut(committing_, index_lock);

  Entries done;
  lock.lock();
  if (written) done = std::exchange(committing_, {});
  if (!written) fresh_size_ += size;
  lock.unlock();
  return written;
}

Result<TrimReport> Store::Trim(ByteSize limit, const std::unordered_set<Hash>& keep) {
  GALLEY_TRY(Commit());
  const std::lock_guard lock(index_mutex_);
  std::vector<std::pair<Hash, ByteSize>> oldest_first;
  std::unordered_set<Hash> indexed;
  GALLEY_TRY(Mend(index_->Query("SELECT key, size FROM entries ORDER BY rowid", {},
                                [&](const Database::Columns& row) {
                                  if (row.Blob(0).size() != sizeof(Hash)) return;
                                  oldest_first.emplace_back(
                                      LoadAt<Hash>(row.Blob(0), 0),
                                      ByteSize{static_cast<std::uint64_t>(row.Integer(1))});
                                  indexed.insert(oldest_first.back().first);
                                }),
                  lock));

  // A killed cook, or a rebuilt index, leaves files that no row names. They count as the oldest.
  std::vector<std::pair<Hash, ByteSize>> unindexed;
  if (const auto listing = blobs_->List({})) {
    for (std::size_t i = 0; i < (*listing)->Count(); ++i) {
      const std::string_view name = (*listing)->Name(i);
      const std::optional<Hash> hash = Hash::Parse(name);
      if (name.starts_with(kTemporaryPrefix)) GALLEY_TRY(blobs_->Remove(VirtualPath().Child(name)));
      if (!hash || indexed.contains(*hash)) continue;
      if (const Result<FileInfo> info = (*listing)->Stat(i)) unindexed.emplace_back(*hash, info->size);
    }
  }
  oldest_first.insert(oldest_first.begin(), unindexed.begin(), unindexed.end());

  TrimReport report;
  for (const auto& [key, size] : oldest_first) report.before += size;
  report.after = report.before;
  for (const auto& [key, size] : oldest_first) {
    if (report.after <= limit || keep.contains(key)) continue;
    if (size.bytes > kLargestInlineBlob) GALLEY_TRY(blobs_->Remove(PathOfHash(key)));
    GALLEY_TRY(Mend(index_->Change("DELETE FROM entries WHERE key = ?", {ByteSpan(key.bytes)}), lock));
    report.after -= size;
    ++report.removed;
  }
  GALLEY_TRY(Mend(index_->Commit(), lock));
  // Giving the pages back needs room for a copy. Without that room they are reused by later cooks.
  if (report.removed > 0) (void)index_->Query("VACUUM");
  return report;
}

std::optional<Bytes> Store::Select(const Hash& key) {
  bool is_unlisted = false;
  {
    const std::lock_guard lock(memory_mutex_);
    for (const Entries* entries : {&fresh_, &committing_}) {
      if (const Entry* entry = entries->Find(key)) return entry->value;
    }
    is_unlisted = keys_ && !keys_->Contains(key.Short());
    if (is_unlisted && CoarseTime() - keys_listed_at_ < kLongestListAge) return std::nullopt;
  }
  // A job should not wait for a commit only to hear that the store still lacks its result.
  if (is_unlisted && !index_mutex_.try_lock()) return std::nullopt;
  if (!is_unlisted) index_mutex_.lock();
  const IndexLock lock(index_mutex_, std::adopt_lock);
  if (is_unlisted) ListKeys(lock);
  std::optional<Bytes> value;
  const auto keep = [&](const Database::Columns& row) {
    value.emplace(row.Blob(0).begin(), row.Blob(0).end());
  };
  const Status found = index_->Query("SELECT value FROM entries WHERE key = ? AND value IS NOT NULL",
                                     {ByteSpan(key.bytes)}, keep);
  if (Mend(found, lock) && !value && ++misses_ == kMissesWorthAList) ListKeys(lock);
  return found ? value : std::nullopt;
}

Status Store::Put(const Hash& key, Entry entry) {
  std::unique_lock lock(memory_mutex_);
  if (entry.value) fresh_size_ += entry.size;
  fresh_[key] = std::move(entry);
  if (keys_) (*keys_)[key.Short()];
  const bool is_full = fresh_size_ > kMostUncommitted;
  lock.unlock();
  return is_full ? Commit() : Status();
}

Status Store::WriteOut(const Entries& entries, const IndexLock& /*lock*/) {
  // In order of key, each page of the index is touched once.
  std::vector<std::pair<Hash, const Entry*>> sorted;
  entries.ForEach([&](const Hash& key, const Entry& entry) { sorted.emplace_back(key, &entry); });
  std::sort(sorted.begin(), sorted.end());
  auto next = sorted.begin();
  const auto write_some = [&]() -> Status {
    ByteSize size;
    for (std::size_t rows = 0; next != sorted.end() && rows < kMostRowsInTurn && size < kMostBytesInTurn;
         ++rows, ++next) {
      const auto& [key, entry] = *next;
      if (entry->value) size += entry->size;
      GALLEY_TRY(index_->Change("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
                                {ByteSpan(key.bytes), static_cast<std::int64_t>(entry->size.bytes),
                                 entry->value ? Database::Argument(ByteSpan(*entry->value)) : nullptr}));
    }
    return index_->Commit();
  };
  while (next != sorted.end()) {
    GALLEY_TRY(turns_.Take([&] {
      Status written = write_some();
      if (!written) (void)index_->Query("ROLLBACK");
      return written;
    }));
  }
  return {};
}

/// Makes `keys_`, or adds to it the rows that other processes have written since the last call.
void Store::ListKeys(const IndexLock& /*lock*/) {
  // The last row is asked for first. If the version is then still the same, all new rows up to it are our
  // own.
  std::int64_t last_row = 0;
  std::int64_t version = 0;
  if (!index_->Query("SELECT max(rowid) FROM entries", {},
                     [&](const auto& row) { last_row = row.Integer(0); }) ||
      !index_->Query("PRAGMA data_version", {}, [&](const auto& row) { version = row.Integer(0); }))
    return;

  std::vector<std::uint64_t> found;
  const auto keep = [&](const Database::Columns& row) {
    if (row.Blob(0).size() == sizeof(Hash)) found.push_back(LoadAt<Hash>(row.Blob(0), 0).Short());
  };
  if (version != listed_data_version_) {
    // The first query needs only the index of keys, and none of the pages that hold values.
    const Status listed = last_listed_row_ == 0 ? index_->Query("SELECT key FROM entries", {}, keep)
                                                : index_->Query("SELECT key FROM entries WHERE rowid > ?",
                                                                {last_listed_row_}, keep);
    if (!listed) return;
  }
  last_listed_row_ = last_row;
  listed_data_version_ = version;

  const std::lock_guard lock(memory_mutex_);
  if (!keys_) {
    keys_.emplace();
    for (const Entries* entries : {&fresh_, &committing_})
      entries->ForEach([&](const Hash& key, const Entry& /*entry*/) { found.push_back(key.Short()); });
  }
  for (const std::uint64_t key : found) (*keys_)[key];
  keys_listed_at_ = CoarseTime();
}

// A damaged index is replaced by an empty one. Whatever it held is then a miss, and is made again.
Status Store::Mend(const Status& outcome, const IndexLock& /*lock*/) {
  if (outcome || outcome.GetError().code != ErrorCode::kInvalid) return outcome;
  last_listed_row_ = 0;
  listed_data_version_ = -1;
  return turns_.Take([&] { return index_->Replace(); });
}

}  // namespace galley
