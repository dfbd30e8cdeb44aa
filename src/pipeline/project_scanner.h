// Looks at the disk, and queues the sources that turn out to be stale. It may look at the whole project, at
// paths that someone names, or at the changes that a watcher reports.
#pragma once

#include "pipeline/schedule/publisher.h"

namespace galley {

/// Every method is safe on any thread, and takes the project's locks itself.
class ProjectScanner {
 public:
  ProjectScanner(Project& project, const JobServices& services, Scheduler& scheduler, Publisher& publisher,
                 Mailbox& mailbox, PendingResults& results)
      : project_(project),
        services_(services),
        scheduler_(scheduler),
        publisher_(publisher),
        mailbox_(mailbox),
        results_(results) {}

  enum class State : std::uint8_t { kNew, kLoaded, kClosed };
  State GetState() const { return state_; }

  /// `first` is called with scan_mutex held, before anything is looked at.
  Result<BatchId> ScanAll(BatchCallback on_finished, const std::function<void()>& first = {});

  Result<AssetId> Enqueue(std::string_view path, Priority priority, ImportCallback on_finished, Reuse reuse);
  Result<BatchId> EnqueueBatch(std::span<const std::string> paths, Priority priority,
                               BatchCallback on_finished);

  /// What to do about a file that changed so recently that it may still be changing.
  enum class YoungFiles : std::uint8_t { kTakeIn, kWaitFor };

  /// Looks at `paths`, but leaves alone the files in `being_written`. Returns false if it took nothing in,
  /// because it is to wait for a young file.
  bool TakeChanges(std::vector<VirtualPath> paths, const std::vector<VirtualPath>& being_written,
                   ScanExtent extent, YoungFiles young_files);

  /// Queues the sources that failed through no fault of their own. False if there are none.
  bool RetryMachineFailures();

  /// Takes in nothing more, cancels what is unfinished, and returns the state until now.
  State Close();

 private:
  // Those that are given `lock` take it, unless they fail.
  Result<Survey> Load();
  Scan Walk(std::vector<VirtualPath> roots, const ProjectConfig& config);
  Survey Absorb(Scan scan, std::shared_ptr<const ProjectConfig> config, ScanExtent extent, ProjectLock& lock);
  Result<Survey> LookAt(std::span<const std::string> paths, ProjectLock& lock);

  Result<SourceEntry*> FindSource(std::string_view text);
  void Queue(const Survey& survey, const Demand& demand);
  BatchId Release(BatchId batch);

  Project& project_;
  const JobServices& services_;
  Scheduler& scheduler_;
  Publisher& publisher_;
  Mailbox& mailbox_;
  PendingResults& results_;
  std::atomic<State> state_ = State::kNew;
  Status has_every_importer_;  ///< A failure here is final, because the tables have been loaded by then.
  std::size_t failures_at_last_retry_ = 0;
};

}  // namespace galley
