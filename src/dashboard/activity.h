// What the cook is doing and has just done. The thread that ticks writes here, between a save and its report,
// so each call only takes a note. Every method is safe on any thread.
#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "galley/import_coordinator.h"
#include "reports/diagnostics.h"

namespace galley::dashboard {

class Activity final : public ImportObserver {
 public:
  void OnFinished(const ImportEvent& event) override;
  void OnProgress(std::string_view path, float fraction) override;
  void OnProblem(const Diagnostic& problem) override;

  /// A batch starts whenever the coordinator was last idle.
  void OnTick(const ImportProgress& progress);

  /// The sources that have ended, moved or gone since the last call.
  std::set<std::string> TakeTouched();

  /// `batch`, null when idle; `recent`, newest first; and `notices`, of trouble that is no file's.
  reports::Json Describe(const ImportProgress& progress) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Ending {
    std::string path;
    ImportOutcome outcome = ImportOutcome::kCooked;
    std::chrono::microseconds job_time{};
    std::chrono::system_clock::time_point when;
  };

  struct Notice {
    Diagnostic diagnostic;
    std::chrono::system_clock::time_point when;
  };

  reports::Json DescribeBatch(const ImportProgress& progress) const;

  mutable std::mutex mutex_;
  std::set<std::string> touched_;
  std::deque<Ending> recent_;
  std::deque<Notice> notices_;
  std::size_t done_before_batch_ = 0;
  Clock::time_point batch_start_ = Clock::now();
  std::string job_;  ///< The last source to report progress, until it ends.
  float job_fraction_ = 0;
};

}  // namespace galley::dashboard
