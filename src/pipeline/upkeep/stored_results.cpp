#include "pipeline/upkeep/stored_results.h"

#include "base/byte_io.h"
#include "base/try.h"
#include "pipeline/project_folders.h"
#include "pipeline/store/store.h"
#include "pipeline/writer_lock.h"

namespace galley {

Result<std::unique_ptr<StoredResults>> StoredResults::Open(const DiskPath& root) {
  GALLEY_ASSIGN(std::unique_ptr<FileLock> lock, LockAgainstCollection(root));
  GALLEY_ASSIGN(std::unique_ptr<Store> store, Store::Open(StoreFolder(root)));
  return std::make_unique<StoredResults>(std::move(lock), std::move(store));
}

StoredResults::StoredResults(std::unique_ptr<FileLock> lock, std::unique_ptr<Store> store)
    : lock_(std::move(lock)), store_(std::move(store)) {}

StoredResults::~StoredResults() {
  (void)store_->Commit();
}

std::optional<Bytes> StoredResults::Get(const Hash& key) {
  const std::optional<Bytes> record = store_->GetRecord(key);
  return record && record->size() == sizeof(Hash) ? store_->GetBlob(LoadAt<Hash>(*record, 0)) : std::nullopt;
}

void StoredResults::Put(const Hash& key, ByteSpan result) {
  const Hash hash = Hash::Of(result);
  if (store_->PutBlob(hash, result)) (void)store_->PutRecord(key, hash.bytes);
}

}  // namespace galley
