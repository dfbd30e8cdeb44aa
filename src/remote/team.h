// The shared cache and the farm, as the pipeline sees them.
#pragma once

#include "remote/farm/farm.h"
#include "remote/job_exchange.h"

namespace galley::remote {

struct TeamCounts {
  ExchangeCounts jobs;
  ByteSize downloaded;
  ByteSize uploaded;
  std::optional<FarmCounts> farm;
};

/// For one coordinator.
class Team final : public RemoteJobs {
 public:
  /// With no cluster, what the cache lacks runs here.
  Team(CacheAddress address, TeamConfig config, std::unique_ptr<Cluster> cluster = nullptr)
      : address_(std::move(address)), config_(std::move(config)), cluster_(std::move(cluster)) {}

  void Start(const JobServices& services, const StepTable& steps) override;
  void SeekImport(SoughtImport import, Priority priority, Resume resume) override;
  void SeekCook(const CookJob& job, Priority priority, Resume resume) override;
  void ShareImport(const Hash& base_key, const Hash& key) override;
  void ShareCook(const Hash& key, const CookResult& result) override;
  void StopSeeking() override;
  void Finish() override;

  TeamCounts Counts() const;

 private:
  using Fetch = std::function<void(JobExchange::Done)>;

  /// Fetches; on a miss offers the job to the farm; and if that runs it, fetches again.
  void Seek(const Fetch& fetch, std::function<std::optional<Parcel>()> make_parcel, const Resume& resume);

  CacheAddress address_;
  TeamConfig config_;
  std::unique_ptr<Cluster> cluster_;
  const JobServices* services_ = nullptr;
  std::optional<SharedCache> cache_;
  std::optional<JobExchange> exchange_;
  std::optional<Farm> farm_;
};

enum class FarmKind : std::uint8_t { kNone, kNomad };

/// By the command line, the environment and the project's galley.toml. Null if none of them names a cache.
Result<std::shared_ptr<Team>> JoinTeam(const DiskPath& project, const CacheChoice& choice,
                                       FarmKind farm = FarmKind::kNone);

}  // namespace galley::remote
