// Fills the holes in a shared cache with results that this checkout already has. A hole has one of three
// causes.
//
//   1. An upload failed. The ledger lists the result as owed, and it is sent once the cache works again.
//   2. The result was never offered: the cache is new, or a cook ran without it, or was killed. The ledger
//   does
//      not list its source as settled, so the source's results are probed, and those that are missing are
//      sent.
//   3. The cache lost the result, as to a lifecycle rule. A spot check probes a few of the objects that the
//      ledger lists as held. If one has gone, the ledger is emptied, which leads to the second case.
//
// So a cook with nothing changed and nothing owed makes only the spot check, which runs beside its scan.
//
// The work is done on a thread of its own: whenever the pipeline is idle, and once more when a cook ends.
#pragma once

#include <future>

#include "remote/job_exchange.h"

namespace galley::remote {

/// Every method is safe on any thread outside the pool.
class Backfill {
 public:
  /// Starts the thread. The arguments must last until WaitUntilFinished has returned true.
  Backfill(SharedCache& cache, JobExchange& exchange, CacheLedger& ledger, const LiveResults& live);

  /// Tells the thread to end, and does not wait. `Backlog::kLeave` overrides an earlier `Backlog::kSend`.
  void BeginToFinish(Backlog backlog);

  /// False if `longest` passes first.
  bool WaitUntilFinished(std::chrono::milliseconds longest) const;

 private:
  using Clock = std::chrono::steady_clock;

  // These run on the thread. Those that return a bool return false if they had to stop before the end.
  void Run();
  void WorkWhileIdle();
  void CheckSample();
  void FillHoles();
  bool SendOwed();
  bool OfferUnsettled();
  bool Offer(std::span<const JobResult> results);
  bool MakeContact(const Hash& any_key);

  /// Waits a moment. Returns false once the thread is to end.
  bool Rest();
  bool CanGoOn() const { return !must_stop_ && !cache_.IsSharingPaused(); }

  SharedCache& cache_;
  JobExchange& exchange_;
  CacheLedger& ledger_;
  const LiveResults& live_;

  // Only the thread touches these.
  Clock::time_point next_sample_;
  Clock::time_point next_owed_;
  Clock::time_point next_survey_;
  bool was_sample_silent_ = false;

  std::mutex mutex_;
  std::condition_variable told_to_finish_;
  bool is_finishing_ = false;  ///< Guarded by `mutex_`.
  std::atomic<bool> must_stop_ = false;
  std::future<void> thread_;  ///< Last, so that it starts last.
};

}  // namespace galley::remote
