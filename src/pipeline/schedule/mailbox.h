// Carries events from the pipeline's threads to the one that ticks, and keeps count of batches.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <unordered_map>
#include <variant>
#include <vector>

#include "galley/import_events.h"
#include "pipeline/jobs/job_services.h"

namespace galley {

/// Who is waiting to hear of a source.
struct Recipients {
  std::vector<ImportCallback> callbacks;
  std::vector<BatchId> batches;
};

/// Every method is safe on any thread, but only one may call Deliver.
class Mailbox final : public JobFeed {
 public:
  void SetObserver(ImportObserver* observer) { observer_ = observer; }

  /// A batch cannot finish until it is released.
  BatchId OpenBatch(BatchCallback on_finished);
  void JoinBatch(BatchId batch);
  void ReleaseBatch(BatchId batch);
  BatchStatus GetBatch(BatchId batch) const;

  /// Each of the recipients' batches must have been joined.
  void Finished(ImportEvent event, Recipients recipients);
  void Problem(Diagnostic problem) override;
  void Progress(const VirtualPath& source, float fraction) override;
  void Log(const VirtualPath& source, std::string_view line) override;

  /// Calls back for all that has been posted. Neither allocates nor frees: the next to post does the freeing.
  void Deliver();

  /// Sleeps until there is mail or `is_ready` holds. Whoever makes that true calls Wake.
  void Wait(std::chrono::milliseconds timeout, const std::function<bool()>& is_ready);
  void Wake();

 private:
  struct Batch {
    BatchStatus status;
    BatchCallback on_finished;
    bool held = true;
  };
  struct SourceLetter {
    ImportEvent event;
    std::vector<ImportCallback> callbacks;
  };
  struct ProgressLetter {
    std::string path;
    float fraction = 0;
  };
  struct LogLetter {
    std::string path;
    std::string line;
  };
  using Letter = std::variant<SourceLetter, Batch, ProgressLetter, LogLetter, Diagnostic>;

  void Post(Letter letter);
  void FinishIfDone(Batch& batch);
  void Open(const Letter& letter);

  std::atomic<ImportObserver*> observer_ = nullptr;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::list<Letter> waiting_;
  std::list<Letter> read_;
  std::unordered_map<BatchId, Batch> batches_;
};

}  // namespace galley
