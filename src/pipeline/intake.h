// Every way that work comes in: a scan of the project, a path that someone names, a change that is reported.
#pragma once

#include "pipeline/schedule/publisher.h"

namespace galley {

/// Every method is safe on any thread, and takes the project's locks itself.
class Intake {
 public:
  Intake(Project& project, const JobServices& services, Scheduler& scheduler, Publisher& publisher,
         Mailbox& mailbox, Outbox& outbox)
      : project_(project),
        services_(services),
        scheduler_(scheduler),
        publisher_(publisher),
        mailbox_(mailbox),
        outbox_(outbox) {}

  enum class State : std::uint8_t { kNew, kLoaded, kClosed };
  State GetState() const { return state_; }

  /// `first` is called with scan_mutex held, before anything is looked at.
  Result<BatchId> ScanAll(BatchCallback on_finished, const std::function<void()>& first = {});

  Result<AssetId> Enqueue(std::string_view path, Priority priority, ImportCallback on_finished, Reuse reuse);
  Result<BatchId> EnqueueBatch(std::span<const std::string> paths, Priority priority,
                               BatchCallback on_finished);

  enum class Patience : std::uint8_t { kNone, kUntilQuiet };

  /// Looks at `paths`, but leaves alone the files in `being_written`. False if it took nothing in, because it
  /// is patient and a file has only just changed.
  bool TakeChanges(std::vector<VirtualPath> paths, const std::vector<VirtualPath>& being_written,
                   Extent extent, Patience patience);

  /// Queues the sources that failed through no fault of their own. False if there are none.
  bool RetryMachineFailures();

  /// Takes in nothing more, cancels what is unfinished, and returns the state until now.
  State Close();

 private:
  using Lock = std::unique_lock<BriefMutex>;

  // These need scan_mutex held. Those given `lock` take it, unless they fail.
  Result<Survey> Load();
  Scan Walk(std::vector<VirtualPath> roots, const ProjectConfig& config);
  Survey Absorb(Scan scan, std::shared_ptr<const ProjectConfig> config, Extent extent, Lock& lock);
  Result<Survey> LookAt(std::span<const std::string> paths, Lock& lock);

  // These need the project's mutex held.
  Result<SourceEntry*> FindSource(std::string_view text);
  void Queue(const Survey& survey, const Demand& demand);
  BatchId Release(BatchId batch);

  Project& project_;
  const JobServices& services_;
  Scheduler& scheduler_;
  Publisher& publisher_;
  Mailbox& mailbox_;
  Outbox& outbox_;
  std::atomic<State> state_ = State::kNew;
  std::size_t failures_at_last_retry_ = 0;
};

}  // namespace galley
