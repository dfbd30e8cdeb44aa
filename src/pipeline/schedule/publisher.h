// The thread that writes results out: the manifest first, then the registry, and only then the events.
#pragma once

#include <optional>
#include <thread>

#include "pipeline/previewer.h"
#include "pipeline/schedule/scheduler.h"

namespace galley {

class Publisher {
 public:
  Publisher(Project& project, const JobServices& services, Scheduler& scheduler, Mailbox& mailbox,
            Outbox& outbox, bool makes_previews)
      : project_(project),
        services_(services),
        scheduler_(scheduler),
        mailbox_(mailbox),
        outbox_(outbox),
        makes_previews_(makes_previews),
        previewer_(project, services.pool) {}
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher() { Stop(); }

  void Start(bool registry_matches_manifest);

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
  void Stop();
  Status Publish(ManifestForm form);
  void TakeRows(RowSelection selection);
  Status SaveRegistry();
  void Post(std::vector<Outbox::Item> items, const std::vector<BatchId>& batches, const Status& published);
  void Tidy();
  Stamp FolderStamp() const;

  Project& project_;
  const JobServices& services_;
  Scheduler& scheduler_;
  Mailbox& mailbox_;
  Outbox& outbox_;
  const bool makes_previews_;
  bool is_abandoned_ = false;
  Previewer previewer_;

  bool stopping_ = false;  ///< Guarded by the project's mutex.
  bool manifest_unwritten_ = false;
  bool failing_ = false;
  bool found_damage_ = false;  ///< In the registry's file, which the next publication then writes afresh.
  TableChanges unsaved_;
  Hash saved_digest_;
  Stamp folder_stamp_ = Stamp::kNone;
  Clock::duration manifest_cost_{};
  Clock::time_point next_sweep_;
  unsigned sweeps_due_ = 0;
  std::thread thread_;
};

}  // namespace galley
