#include "pipeline/coordinator.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/files/spelling.h"
#include "pipeline/jobs/remote_jobs.h"
#include "pipeline/live_results.h"
#include "pipeline/new_source.h"
#include "pipeline/query/project_view.h"
#include "pipeline/query/registry_view.h"
#include "pipeline/watch/project_watcher.h"
#include "pipeline/writer_lock.h"
#include "platform/system.h"
#include "steps/guarded.h"

namespace galley {
namespace {

class Coordinator final : public ProjectCoordinator {
 public:
  Coordinator(const CoordinatorOptions& options, CoordinatorInternals internals, const ProjectSetup& setup,
              std::unique_ptr<FileLock> lock, std::unique_ptr<Store> store)
      : internals_(std::move(internals)),
        lock_(std::move(lock)),
        project_(setup),
        store_(std::move(store)),
        workers_(DiskPath(options.worker), pool_),
        services_{project_.files, project_.cooked_files,   *store_,         workers_, pool_,
                  mailbox_,       internals_.remote.get(), internals_.trace},
        scheduler_(project_, services_, tasks_, mailbox_, results_),
        publisher_(project_, services_, scheduler_, mailbox_, results_, {.makes_previews = options.previews}),
        scanner_(project_, services_, scheduler_, publisher_, mailbox_, results_),
        registry_view_(project_),
        live_results_(project_,
                      [this] {
                        return scanner_.GetState() == ProjectScanner::State::kLoaded &&
                               results_.unfinished == 0;
                      }),
        pool_(options.threads > 0 ? options.threads : UsableCores(),
              options.memory_budget.bytes > 0 ? options.memory_budget : ByteSize{UsableMemory().bytes / 2}) {
    if (internals_.remote) internals_.remote->Start(services_, project_.steps, live_results_);
  }

  ~Coordinator() override {
    // Whoever the callbacks point to may be gone by now.
    (void)Shut();
  }

  Status RegisterModule(Module module) override {
    GALLEY_TRY(CheckCanRegister());
    return project_.steps.Add(std::move(module));
  }

  Status RegisterImporter(std::unique_ptr<Importer> importer) override {
    return RegisterModule({.importers = {std::move(importer)}});
  }

  Status RegisterCooker(std::unique_ptr<Cooker> cooker) override {
    return cooker ? RegisterModule({.cooker = std::move(cooker)}) : Invalid("the step to register is null");
  }

  void SetObserver(ImportObserver* observer) override { mailbox_.SetObserver(observer); }

  Result<BatchId> Scan(BatchCallback on_finished) override {
    was_scanned_ = true;
    return scanner_.ScanAll(on_finished);
  }

  Result<BatchId> Watch(WatchMethod method, BatchCallback on_finished) override {
    return scanner_.ScanAll(on_finished, [&] {
      if (watcher_) return;
      watcher_ = std::make_unique<ProjectWatcher>(project_, scanner_, mailbox_, OpenEvents(method));
      if (auto mark = MarkWatched(project_.work_root, project_.platform)) watch_mark_ = *std::move(mark);
    });
  }

  Result<AssetId> Enqueue(std::string_view path, Priority priority, ImportCallback on_finished) override {
    return scanner_.Enqueue(path, priority, on_finished, Reuse::kAllowed);
  }

  Result<AssetId> Reimport(std::string_view path, Priority priority, ImportCallback on_finished) override {
    return scanner_.Enqueue(path, priority, on_finished, Reuse::kForbidden);
  }

  Result<BatchId> EnqueueBatch(std::span<const std::string> paths, Priority priority,
                               BatchCallback on_finished) override {
    return scanner_.EnqueueBatch(paths, priority, on_finished);
  }

  Result<AssetId> AddSource(std::string_view path, ByteSpan bytes, Priority priority,
                            ImportCallback on_finished) override {
    if (scanner_.GetState() == ProjectScanner::State::kClosed) return Invalid("the coordinator is closed");
    if (const Status written = WriteNewSource(project_, path, bytes); !written)
      return Within(std::string(path), written.GetError());
    return Enqueue(path, priority, on_finished);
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
    const bool was_busy = results_.unfinished > 0;
    mailbox_.Wait(timeout,
                  [&] { return scheduler_.HasSourcesToAdmit() || (was_busy && results_.unfinished == 0); });
  }

  ImportProgress GetProgress() const override {
    const std::size_t unfinished = results_.unfinished;
    const std::size_t queued = std::min(scheduler_.QueuedCount(), unfinished);
    return {queued, unfinished - queued, results_.completed, results_.failed};
  }

  BatchStatus GetBatch(BatchId batch) const override { return mailbox_.GetBatch(batch); }

  const AssetRegistry& GetRegistry() const override { return registry_view_; }

  Status Close() override {
    Status closed = Shut();
    mailbox_.Deliver();
    return closed;
  }

  void MeasureMainLock(MutexUse& use) override { project_.mutex.Measure(use); }
  const ProjectView& View() const override { return view_; }
  void ForgoLastPublication() override { publisher_.Abandon(); }

 private:
  Status CheckCanRegister() const {
    if (scanner_.GetState() != ProjectScanner::State::kNew)
      return Invalid("the project has been scanned already", "register every step before queueing anything");
    return {};
  }

  /// Null for polling.
  std::unique_ptr<FolderWatcher> OpenEvents(WatchMethod method) {
    if (method == WatchMethod::kPolling) return nullptr;
    auto events = internals_.open_watcher(project_.root);
    if (!events) mailbox_.Problem(PollingWarning(events.GetError()));
    return events ? *std::move(events) : nullptr;
  }

  Status Shut() {
    const ProjectScanner::State before = scanner_.Close();
    // Whoever cooks the whole project once waits until the shared cache has all of it. A watch has been
    // sending the backlog while it ran, and must stop promptly, as must a command on a few sources.
    const bool sends_backlog = before == ProjectScanner::State::kLoaded && was_scanned_ && !watcher_;
    watcher_.reset();
    if (internals_.remote) internals_.remote->StopSeeking();
    scheduler_.WaitForTasks();
    workers_.StopIdle();
    Status finished = before == ProjectScanner::State::kLoaded ? publisher_.Finish() : Status();
    if (internals_.remote) internals_.remote->Finish(sends_backlog ? Backlog::kSend : Backlog::kLeave);
    watch_mark_.reset();
    lock_.reset();
    return finished;
  }

  CoordinatorInternals internals_;
  std::unique_ptr<FileLock> lock_;
  std::unique_ptr<FileLock> watch_mark_;
  Project project_;
  std::unique_ptr<Store> store_;
  Mailbox mailbox_;
  PendingResults results_;
  WorkerPool workers_;
  JobServices services_;
  PoolTaskQueue tasks_{pool_};
  Scheduler scheduler_;
  Publisher publisher_;
  ProjectScanner scanner_;
  RegistryView registry_view_;
  ProjectView view_{project_, store_.get()};
  LiveResults live_results_;
  std::atomic<bool> was_scanned_ = false;
  std::unique_ptr<ProjectWatcher> watcher_;
  ThreadPool pool_;  ///< Last, so that its threads end before anything that they use goes.
};

}  // namespace

Result<std::unique_ptr<ProjectCoordinator>> OpenCoordinatorWith(const CoordinatorOptions& options,
                                                                const CoordinatorInternals& internals) {
  return Guarded([&]() -> Result<std::unique_ptr<ProjectCoordinator>> {
    GALLEY_ASSIGN(const DiskPath root, FindProjectFolder(DiskPath(options.project)));
    GALLEY_ASSIGN(const PlatformName platform, PlatformName::Of(options));
    const bool in_place = internals.scratch.IsEmpty();
    const Sidecars sidecars = options.frozen ? Sidecars::kFrozen : Sidecars::kWritten;
    const ProjectSetup setup{root,
                             in_place ? root : internals.scratch,
                             platform,
                             options.quality,
                             Access::kReadWrite,
                             in_place ? sidecars : Sidecars::kLeftAlone};
    GALLEY_ASSIGN(auto lock, LockPlatform(setup.work_root, setup.platform));
    GALLEY_ASSIGN(auto store, Store::Open(StoreFolder(setup.work_root)));
    return std::make_unique<Coordinator>(options, internals, setup, std::move(lock), std::move(store));
  });
}

Result<std::unique_ptr<ImportCoordinator>> ImportCoordinator::Open(const CoordinatorOptions& options) {
  GALLEY_ASSIGN(std::unique_ptr<ImportCoordinator> coordinator, OpenCoordinatorWith(options, {}));
  return coordinator;
}

}  // namespace galley
