// The shared cache and the farm, as the pipeline sees them.
#pragma once

#include <unordered_set>

#include "remote/backfill.h"
#include "remote/farm/farm.h"

namespace galley::remote {

struct TeamCounts {
  ExchangeCounts jobs;
  ByteSize downloaded;
  ByteSize uploaded;
  std::size_t deferred = 0;  ///< Results whose upload failed, and that a later cook will send.
  std::optional<FarmCounts> farm;
};

/// For one coordinator.
class Team final : public RemoteJobs {
 public:
  /// With no cluster, what the cache lacks runs here.
  Team(CacheAddress address, TeamConfig config, std::unique_ptr<Cluster> cluster = nullptr)
      : address_(std::move(address)), config_(std::move(config)), cluster_(std::move(cluster)) {}

  void Start(const JobServices& services, const StepTable& steps, const LiveResults& live) override;
  void SeekImport(SoughtImport import, Priority priority, Resume resume) override;
  void SeekCook(const CookJob& job, Priority priority, Resume resume) override;
  void ShareImport(const Hash& base_key, const Hash& key) override;
  void ShareCook(const Hash& key, const CookResult& result) override;
  void StopSeeking() override;
  void Finish(Backlog backlog) override;

  TeamCounts Counts() const;

 private:
  using Fetch = std::function<void(JobExchange::Done)>;

  /// Fetches; on a miss offers the job to the farm; and if that runs it, fetches again.
  void Seek(const Hash& key, const Fetch& fetch, std::function<std::optional<Parcel>()> make_parcel,
            const Resume& resume);

  /// `sought_key` is the key under which the job would have been looked up.
  void Share(JobResult result, const Hash& sought_key);

  CacheAddress address_;
  TeamConfig config_;
  std::unique_ptr<Cluster> cluster_;
  const JobServices* services_ = nullptr;
  std::optional<SharedCache> cache_;
  std::optional<CacheLedger> ledger_;  ///< A read-only cache has no ledger and no backfill.
  std::optional<JobExchange> exchange_;
  std::optional<Farm> farm_;
  std::optional<Backfill> backfill_;
  std::mutex missed_mutex_;
  std::unordered_set<Hash> missed_;  ///< The keys of jobs that were looked up in vain, until they are shared.
};

enum class FarmKind : std::uint8_t { kNone, kNomad };

/// By the command line, the environment and the project's galley.toml. Null if none of them names a cache.
Result<std::shared_ptr<Team>> JoinTeam(const DiskPath& project, const CacheChoice& choice,
                                       FarmKind farm = FarmKind::kNone);

}  // namespace galley::remote
