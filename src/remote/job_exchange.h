// Carries jobs' results between the local store and the shared cache.
//
// An import's records go as they are, without its products. A cook's record has its cooked bytes within it if
// they are few, and otherwise names a blob, which is put first.
#pragma once

#include "pipeline/jobs/remote_jobs.h"
#include "remote/cache/shared_cache.h"

namespace galley::remote {

struct SharedCookRecord {
  CookResult result;
  std::optional<Bytes> cooked;

  bool IsSound() const;
};

void Fields(auto& visit, Is<SharedCookRecord> auto& record) {
  visit(record.result, record.cooked);
}

struct ExchangeCounts {
  std::size_t found = 0;
  std::size_t shared = 0;
};

/// Every method is safe on any thread, and none waits.
class JobExchange {
 public:
  using Done = std::function<void(bool)>;

  JobExchange(SharedCache& cache, const JobServices& services) : cache_(cache), services_(services) {}

  /// `done` hears whether the result is now in the local store.
  void FetchImport(const VirtualPath& source, const Hash& base_key, Priority priority, Done done);
  void FetchCook(const Hash& key, Priority priority, Done done);

  /// `done` hears whether the result is now in the cache.
  void ShareImport(const Hash& base_key, const Hash& key, const Done& done = {});
  void ShareCook(const Hash& key, const CookResult& result, const Done& done = {});

  /// One of the local store's.
  void ShareBlob(const Hash& hash, Done done);

  ExchangeCounts Counts() const { return {found_, shared_}; }

 private:
  /// Until one is found.
  void FetchFirstRecord(std::vector<Hash> keys, Priority priority, const Done& done);
  void ShareRecord(const Hash& key, Done done);
  bool KeepCook(const Hash& key, const CookResult& result, ByteSpan cooked) const;
  static Done Counting(std::atomic<std::size_t>& count, Done done);

  SharedCache& cache_;
  const JobServices& services_;
  std::atomic<std::size_t> found_ = 0;
  std::atomic<std::size_t> shared_ = 0;
};

}  // namespace galley::remote
