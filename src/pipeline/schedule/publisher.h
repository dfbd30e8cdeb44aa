// The thread that writes results out: the manifest first, then the registry, and only then the events.
//
// During a batch it publishes at intervals. It publishes at once when an urgent source has settled, or the
// last one. It holds the project's mutex only to take what has gathered, and does all its writing without it.
#pragma once

#include <optional>
#include <thread>

#include "pipeline/previewer.h"
#include "pipeline/schedule/scheduler.h"

namespace galley {

struct PublisherOptions {
  bool makes_previews = false;

  /// A test gives the publisher a clock of its own and no thread, and calls `RunDueWork` itself.
  std::function<std::chrono::steady_clock::time_point()> now = [] {
    return std::chrono::steady_clock::now();
  };
  bool has_thread = true;
};

class Publisher {
 public:
  Publisher(Project& project, const JobServices& services, Scheduler& scheduler, Mailbox& mailbox,
            PendingResults& results, PublisherOptions options)
      : project_(project),
        services_(services),
        scheduler_(scheduler),
        mailbox_(mailbox),
        results_(results),
        options_(std::move(options)),
        previewer_(project, services.pool) {}
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher() { Stop(); }

  void Start(bool registry_matches_manifest);

  /// Publishes or tidies, if it is time to. Only for a publisher with no thread.
  void RunDueWork();

  /// Once the scheduler has stopped: publishes what is left as one manifest, and removes superseded files.
  Status Finish();

  /// Stops at once, and makes `Finish` do nothing. Call it on the thread that calls `Finish`.
  void Abandon() {
    Stop();
    is_abandoned_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void Run();
  std::optional<Clock::time_point> Advance(ProjectLock& lock);
  void Stop();
  Status Publish(ManifestForm form);
  void AddRows(const ChangedEntries& entries, RowSelection selection);
  Status SaveRegistry();
  void Post(std::list<PendingResults::Item> items, const std::vector<BatchId>& batches,
            const Status& published);
  void Tidy();
  Stamp FolderStamp() const;

  Project& project_;
  const JobServices& services_;
  Scheduler& scheduler_;
  Mailbox& mailbox_;
  PendingResults& results_;
  const PublisherOptions options_;
  bool is_abandoned_ = false;
  Previewer previewer_;

  bool stopping_ = false;  ///< Guarded by the project's mutex.
  bool manifest_unwritten_ = false;
  bool failing_ = false;
  bool found_damage_ = false;  ///< In the registry's file, which the next publication then writes afresh.
  /// An empty list that keeps its memory during a batch, since fresh pages are slow to fill under the mutex.
  ChangedEntries spare_entries_;

  TableChanges unsaved_;
  Hash saved_digest_;
  Stamp folder_stamp_ = Stamp::kNone;
  Clock::duration manifest_cost_{};
  Clock::time_point next_publication_;
  Clock::time_point next_tidying_;
  Clock::time_point next_sweep_;
  unsigned sweeps_due_ = 0;
  std::thread thread_;
};

}  // namespace galley
