#include <algorithm>

#include "base/try.h"
#include "galley/import_coordinator.h"
#include "pipeline/files/spelling.h"
#include "pipeline/publish/reconcile.h"
#include "pipeline/registry_view.h"
#include "pipeline/schedule/publisher.h"
#include "pipeline/writer_lock.h"
#include "platform/system.h"
#include "steps/guarded.h"

namespace galley {
namespace {

class Coordinator final : public ImportCoordinator {
 public:
  Coordinator(const CoordinatorOptions& options, const DiskPath& root, std::unique_ptr<FileLock> lock,
              std::unique_ptr<Store> store)
      : lock_(std::move(lock)),
        project_(root, options.platform, options.quality, Access::kReadWrite),
        store_(std::move(store)),
        workers_(DiskPath(options.worker), pool_),
        services_{project_.files, project_.cooked_files, *store_, workers_, pool_, mailbox_},
        scheduler_(project_, services_, mailbox_, outbox_, options.frozen),
        publisher_(project_, services_, scheduler_, mailbox_, outbox_),
        registry_view_(project_),
        pool_(options.threads > 0 ? options.threads : UsableCores(),
              options.memory_budget.bytes > 0 ? options.memory_budget : ByteSize{UsableMemory().bytes / 2}) {}

  ~Coordinator() override {
    // Whoever the callbacks point to may be gone by now.
    (void)Shut();
  }

  Status RegisterImporter(std::unique_ptr<Importer> importer) override {
    GALLEY_TRY(CheckCanRegister(importer.get()));
    project_.steps.Add(std::move(importer));
    return {};
  }

  Status RegisterCooker(std::unique_ptr<Cooker> cooker) override {
    GALLEY_TRY(CheckCanRegister(cooker.get()));
    return project_.steps.Add(std::move(cooker));
  }

  void SetObserver(ImportObserver* observer) override { mailbox_.SetObserver(observer); }

  Result<BatchId> Scan(BatchCallback on_finished) override {
    const std::lock_guard scan_lock(project_.scan_mutex);
    const bool was_loaded = state_ != State::kNew;
    GALLEY_ASSIGN(Survey survey, Load());
    std::unique_lock lock(project_.mutex, std::defer_lock);
    if (was_loaded) {
      GALLEY_ASSIGN(survey, Rescan({VirtualPath()}, Extent::kEverything, lock));
    } else {
      lock.lock();
    }
    const Demand demand{Priority::kNormal, {mailbox_.OpenBatch(on_finished)}};
    Queue(survey, demand);
    return Release(demand.batches.front());
  }

  Result<AssetId> Enqueue(std::string_view path, Priority priority, ImportCallback on_finished) override {
    return EnqueueOne(path, priority, on_finished, Reuse::kAllowed);
  }

  Result<AssetId> Reimport(std::string_view path, Priority priority, ImportCallback on_finished) override {
    return EnqueueOne(path, priority, on_finished, Reuse::kForbidden);
  }

  Result<BatchId> EnqueueBatch(std::span<const std::string> paths, Priority priority,
                               BatchCallback on_finished) override {
    const std::lock_guard scan_lock(project_.scan_mutex);
    std::unique_lock lock(project_.mutex, std::defer_lock);
    GALLEY_ASSIGN(const Survey survey, LookAt(paths, lock));
    const Demand demand{priority, {mailbox_.OpenBatch(on_finished)}};
    for (const std::string& path : paths) {
      if (const Result<SourceEntry*> entry = FindSource(path)) {
        scheduler_.Schedule(**entry, demand);
      } else {
        mailbox_.JoinBatch(demand.batches.front());
        ++outbox_.failed;
        const Diagnostic refusal{Severity::kError, path, 0, entry.GetError().message, entry.GetError().help};
        mailbox_.Finished({.path = path, .outcome = ImportOutcome::kFailed, .diagnostics = {refusal}},
                          {.batches = demand.batches});
      }
    }
    Queue(survey, demand);
    return Release(demand.batches.front());
  }

  bool Cancel(std::string_view path) override {
    const std::optional<VirtualPath> parsed = VirtualPath::Parse(Composed(path));
    const std::lock_guard lock(project_.mutex);
    return parsed && scheduler_.Cancel(*parsed);
  }

  void Tick(std::size_t max_sources) override {
    scheduler_.Admit(max_sources);
    mailbox_.Deliver();
  }

  void WaitForTick(std::chrono::milliseconds timeout) override {
    const bool was_busy = outbox_.unfinished > 0;
    mailbox_.Wait(timeout,
                  [&] { return scheduler_.HasSourcesToAdmit() || (was_busy && outbox_.unfinished == 0); });
  }

  ImportProgress GetProgress() const override {
    const std::size_t unfinished = outbox_.unfinished;
    const std::size_t queued = std::min(scheduler_.QueuedCount(), unfinished);
    return {queued, unfinished - queued, outbox_.completed, outbox_.failed};
  }

  BatchStatus GetBatch(BatchId batch) const override { return mailbox_.GetBatch(batch); }
  const AssetRegistry& GetRegistry() const override { return registry_view_; }

  Status Close() override {
    Status closed = Shut();
    mailbox_.Deliver();
    return closed;
  }

 private:
  enum class State : std::uint8_t { kNew, kLoaded, kClosed };

  Status CheckCanRegister(const void* step) const {
    if (step == nullptr) return Invalid("the step to register is null");
    if (state_ != State::kNew)
      return Invalid("the project has been scanned already", "register every step before queueing anything");
    return {};
  }

  /// What the first scan finds, or nothing if that has been done. The caller holds scan_mutex.
  Result<Survey> Load() {
    if (state_ == State::kClosed) return Invalid("the coordinator is closed");
    if (state_ == State::kLoaded) return Survey{};
    const std::scoped_lock lock(project_.manifest_mutex, project_.mutex);
    GALLEY_ASSIGN(Survey survey, LoadProject(project_, pool_));
    state_ = State::kLoaded;
    const bool matched = !project_.manifest_needs_sync;
    for (VirtualPath& path : ReconcileOutputs(project_, store_.get()))
      survey.stale.push_back(std::move(path));
    for (const Diagnostic& problem : project_.files.Problems()) mailbox_.Problem(problem);
    publisher_.Start(matched);
    return survey;
  }

  /// Takes `lock` once the disk has been walked. The caller holds scan_mutex.
  Result<Survey> Rescan(std::vector<VirtualPath> roots, Extent extent, std::unique_lock<std::mutex>& lock) {
    std::shared_ptr<const ProjectConfig> config = project_.config;
    if (extent == Extent::kEverything) {
      GALLEY_ASSIGN(config, LoadConfig(project_));
    }
    for (VirtualPath& link : project_.files.LinksInto(roots)) roots.push_back(std::move(link));
    galley::Scan scan = ScanProject(*project_.sources, *config, std::move(roots), pool_);
    const std::vector<Diagnostic> known = project_.files.Problems();
    for (const Diagnostic& problem : scan.problems) {
      if (std::find(known.begin(), known.end(), problem) == known.end()) mailbox_.Problem(problem);
    }
    lock.lock();
    project_.config = std::move(config);
    return AbsorbScan(project_, std::move(scan), extent, pool_);
  }

  /// Brings the registry up to date on `paths`, their sidecars and what they read or refer to.
  Result<Survey> LookAt(std::span<const std::string> paths, std::unique_lock<std::mutex>& lock) {
    GALLEY_ASSIGN(const Survey first, Load());
    std::vector<VirtualPath> roots;
    lock.lock();
    scheduler_.TakeRemovals(first, {});
    for (const std::string& text : paths) {
      const std::optional<VirtualPath> path = VirtualPath::Parse(text);
      if (!path || path->IsRoot()) continue;
      const VirtualPath composed = Composed(*path);
      const VirtualPath on_disk =
          project_.files.Facts(composed).exists ? project_.files.OnDisk(composed) : *path;
      roots.insert(roots.end(), {on_disk, SidecarPath(on_disk)});
    }
    lock.unlock();
    return Rescan(std::move(roots), Extent::kChanges, lock);
  }

  Result<AssetId> EnqueueOne(std::string_view path, Priority priority, ImportCallback on_finished,
                             Reuse reuse) {
    const std::lock_guard scan_lock(project_.scan_mutex);
    std::unique_lock lock(project_.mutex, std::defer_lock);
    const std::string text(path);
    GALLEY_ASSIGN(const Survey survey, LookAt({&text, 1}, lock));
    const Result<SourceEntry*> entry = FindSource(path);
    if (entry) scheduler_.Schedule(**entry, {priority}, on_finished, reuse);
    Queue(survey, {priority});
    if (!entry) return Within(text, entry.GetError());
    return (*entry)->id;
  }

  Result<SourceEntry*> FindSource(std::string_view text) {
    const std::optional<VirtualPath> path = VirtualPath::Parse(Composed(text));
    if (!path) return Invalid("is outside the project", "give a path relative to the project's folder");
    if (SourceEntry* entry = project_.registry.FindSource(*path)) return entry;
    if (IsClutter(*path) || project_.config->Ignores(*path))
      return NotFound("is ignored", "rename it, or change the ignore list in galley.toml");
    if (!project_.files.Facts(*path).exists) return NotFound("is not a file of the project");
    return Unsupported("no importer takes ." + path->Extension() + " files");
  }

  void Queue(const Survey& survey, const Demand& demand) {
    scheduler_.Schedule(survey.stale, demand);
    scheduler_.TakeRemovals(survey, demand);
  }

  /// The batch ends after the next publication at the earliest, so that its removals are in the manifest.
  BatchId Release(BatchId batch) {
    outbox_.batches.push_back(batch);
    scheduler_.IsIdle() ? outbox_.Hurry() : outbox_.changed.notify_all();
    return batch;
  }

  Status Shut() {
    State before = State::kClosed;
    {
      const std::scoped_lock lock(project_.scan_mutex, project_.mutex);
      before = state_.exchange(State::kClosed);
      scheduler_.Stop();
    }
    scheduler_.WaitForTasks();
    workers_.StopIdle();
    Status finished = before == State::kLoaded ? publisher_.Finish() : Status();
    lock_.reset();
    return finished;
  }

  std::unique_ptr<FileLock> lock_;
  Project project_;
  std::unique_ptr<Store> store_;
  Mailbox mailbox_;
  Outbox outbox_;
  WorkerPool workers_;
  JobServices services_;
  Scheduler scheduler_;
  Publisher publisher_;
  RegistryView registry_view_;
  std::atomic<State> state_ = State::kNew;
  ThreadPool pool_;  ///< Last, so that its threads end before anything that they use goes.
};

}  // namespace

Result<std::unique_ptr<ImportCoordinator>> ImportCoordinator::Open(const CoordinatorOptions& options) {
  return Guarded([&]() -> Result<std::unique_ptr<ImportCoordinator>> {
    GALLEY_ASSIGN(const DiskPath root, FindProjectFolder(DiskPath(options.project)));
    GALLEY_ASSIGN(auto lock, LockProject(root));
    GALLEY_ASSIGN(auto store, Store::Open(StoreFolder(root)));
    return std::make_unique<Coordinator>(options, root, std::move(lock), std::move(store));
  });
}

}  // namespace galley
