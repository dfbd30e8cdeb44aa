// Carries jobs' results between the local store and the shared cache.
//
// An import's records go as they are, without its products. A cook's record has its cooked bytes within it if
// they are few, and otherwise names a blob, which is put first. A cook that asked for its extras has a
// second record, as it does in the local store: see kAsksForExtras.
#pragma once

#include "pipeline/jobs/remote_jobs.h"
#include "remote/cache/shared_cache.h"
#include "remote/ledger.h"

namespace galley::remote {

struct SharedCookRecord {
  CookResult result;
  std::optional<Bytes> cooked;

  bool IsValid() const;
};

void Fields(auto& visit, Is<SharedCookRecord> auto& record) {
  visit(record.result, record.cooked);
}

/// Returns a function that takes `count` calls, and then calls `then` with whether all of them were true.
std::function<void(bool)> AfterAll(std::size_t count, std::function<void(bool)> then);

struct ExchangeCounts {
  std::size_t found = 0;
  std::size_t shared = 0;
};

/// Every method is safe on any thread, and none waits.
class JobExchange {
 public:
  using Done = std::function<void(bool)>;

  /// The `ledger` is told which results the cache holds and which could not be sent. The `project` supplies
  /// cooked bytes that the local store lacks. A worker of a farm has neither.
  JobExchange(SharedCache& cache, const JobServices& services, CacheLedger* ledger = nullptr,
              const LiveResults* project = nullptr)
      : cache_(cache), services_(services), ledger_(ledger), project_(project) {}

  /// `done` hears whether the result is now in the local store.
  void FetchImport(const VirtualPath& source, const Hash& base_key, Priority priority, Done done);
  void FetchCook(const Hash& key, const Hash& extras, Priority priority, Done done);

  /// `done` hears whether the result is now in the cache.
  void Share(JobResult result, const Done& done = {});

  /// `done` hears whether the cache has every object of the result.
  void Probe(const JobResult& result, const Done& done);

  /// Uploads a blob of the local store.
  void ShareBlob(const Hash& hash, Done done);

  ExchangeCounts Counts() const { return {found_, shared_}; }

 private:
  /// Until one is found.
  void FetchFirstRecord(const Hash& base_key, std::vector<Hash> keys, Priority priority, const Done& done);
  void TakeCookRecord(const Hash& key, const std::optional<Bytes>& packed, Priority priority,
                      const Done& done);
  void PutFrom(const std::shared_ptr<const JobResult>& result, std::size_t object, const Done& done);
  std::optional<Bytes> ContentOf(const JobResult& result, const ObjectName& name) const;
  std::optional<Bytes> CookedBytes(const Hash& output) const;
  void NoteHeld(const JobResult& result) const;
  bool KeepCook(const Hash& key, const CookResult& result, ByteSpan cooked) const;
  static Done Counting(std::atomic<std::size_t>& count, Done done);

  SharedCache& cache_;
  const JobServices& services_;
  CacheLedger* ledger_;
  const LiveResults* project_;
  std::atomic<std::size_t> found_ = 0;
  std::atomic<std::size_t> shared_ = 0;
};

}  // namespace galley::remote
