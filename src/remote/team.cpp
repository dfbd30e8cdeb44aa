#include "remote/team.h"

#include "base/try.h"
#include "galley/shared_cache.h"
#include "pipeline/coordinator.h"
#include "pipeline/jobs/import_cache.h"
#include "pipeline/project_folders.h"
#include "platform/system.h"

namespace galley {
namespace remote {

void Team::Start(const JobServices& services, const StepTable& steps, const LiveResults& live) {
  services_ = &services;
  cache_.emplace(std::move(address_), services.pool,
                 [&feed = services.feed](Diagnostic problem) { feed.Problem(std::move(problem)); });
  if (cache_->IsWritable()) ledger_.emplace(live.LedgerPath(cache_->Location()));
  exchange_.emplace(*cache_, services, ledger_ ? &*ledger_ : nullptr, &live);
  if (ledger_) backfill_.emplace(*cache_, *exchange_, *ledger_, live);
  if (cluster_) farm_.emplace(std::move(cluster_), config_.farm, *cache_, services, steps);
}

void Team::Seek(const Hash& key, const Fetch& fetch, std::function<std::optional<Parcel>()> make_parcel,
                const Resume& resume) {
  fetch([this, key, fetch, make_parcel = std::move(make_parcel), resume](bool is_found) {
    if (!is_found && ledger_) {
      const std::lock_guard lock(missed_mutex_);
      missed_.insert(key);
    }
    std::optional<Parcel> parcel = !is_found && farm_ ? make_parcel() : std::nullopt;
    if (!parcel) return resume(std::nullopt);
    farm_->Offer(*std::move(parcel), [fetch, resume](std::optional<std::chrono::microseconds> ran_for) {
      ran_for ? fetch([resume, ran_for](bool /*is_found*/) { resume(ran_for); }) : resume(std::nullopt);
    });
  });
}

void Team::SeekImport(SoughtImport import, Priority priority, Resume resume) {
  const Hash base_key = ImportBaseKey(import.recipe, import.source.Extension(), import.content);
  const Fetch fetch = [this, source = import.source, base_key, priority](JobExchange::Done done) {
    exchange_->FetchImport(source, base_key, priority, std::move(done));
  };
  Seek(
      base_key, fetch, [this, import = std::move(import)] { return ParcelOf(import, *services_); }, resume);
}

void Team::SeekCook(const CookJob& job, Priority priority, Resume resume) {
  Seek(
      job.key,
      [this, key = job.key, extras = DigestOfExtras(job.platform, job.spare_settings),
       priority](JobExchange::Done done) { exchange_->FetchCook(key, extras, priority, std::move(done)); },
      [&job] { return job.needs_tool ? std::nullopt : std::optional(ParcelOf(job)); }, resume);
}

void Team::ShareImport(const Hash& base_key, const Hash& key) {
  Share(JobResult::OfImport(base_key, key), base_key);
}

void Team::ShareCook(const Hash& key, const CookResult& result) {
  Share(JobResult::OfCook(key, result), key);
}

void Team::Share(JobResult result, const Hash& sought_key) {
  if (!cache_->IsWritable()) return;
  {
    // A job runs without a look-up only when it is forced to, as by `reimport`.
    const std::lock_guard lock(missed_mutex_);
    result.replaces = missed_.erase(sought_key) == 0;
  }
  exchange_->Share(std::move(result));
}

void Team::StopSeeking() {
  cache_->StopGetting();
  if (farm_) farm_->Close();
}

void Team::Finish(Backlog backlog) {
  constexpr std::chrono::milliseconds kInterval{100};
  constexpr int kIntervalsAfterInterrupt = 15;
  if (backfill_) backfill_->BeginToFinish(WasInterrupted() ? Backlog::kLeave : backlog);
  const auto has_finished = [&] {
    return (!backfill_ || backfill_->WaitUntilFinished(kInterval)) && cache_->WaitUntilIdle(kInterval);
  };
  // After Ctrl-C, the uploads under way get a second or two. The rest are deferred to the next cook.
  for (int intervals = 0; !has_finished();) {
    if (!WasInterrupted()) continue;
    if (backfill_) backfill_->BeginToFinish(Backlog::kLeave);
    if (++intervals == kIntervalsAfterInterrupt) cache_->StopPutting();
  }
  if (ledger_) ledger_->Save();
}

TeamCounts Team::Counts() const {
  return {exchange_->Counts(), cache_->Downloaded(), cache_->Uploaded(), ledger_ ? ledger_->OwedCount() : 0,
          farm_ ? std::optional(farm_->Counts()) : std::nullopt};
}

Result<std::shared_ptr<Team>> JoinTeam(const DiskPath& project, const CacheChoice& choice, FarmKind farm) {
  GALLEY_ASSIGN(const ProjectConfig config, ReadConfig(*MountFolder(project)));
  GALLEY_ASSIGN(std::optional<CacheAddress> address, ResolveCache(choice, config.team.cache, project));
  if (farm == FarmKind::kNone)
    return address ? std::make_shared<Team>(*std::move(address), config.team) : nullptr;
  if (!address || !address->is_writable)
    return Invalid("a farm needs a shared cache that is read-write",
                   "give the one that its workers use, with --cache URL");
  GALLEY_ASSIGN(std::unique_ptr<Cluster> cluster, OpenNomad(config.team.farm.job));
  return std::make_shared<Team>(*std::move(address), config.team, std::move(cluster));
}

}  // namespace remote

Result<std::unique_ptr<ImportCoordinator>> OpenWithSharedCache(const CoordinatorOptions& options) {
  GALLEY_ASSIGN(const auto team, remote::JoinTeam(DiskPath(options.project), {}));
  GALLEY_ASSIGN(std::unique_ptr<ImportCoordinator> coordinator,
                OpenCoordinatorWith(options, {.remote = team}));
  return coordinator;
}

}  // namespace galley
