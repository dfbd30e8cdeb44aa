#include "pipeline/schedule/mailbox.h"

namespace galley {

BatchId Mailbox::OpenBatch(BatchCallback on_finished) {
  const std::lock_guard lock(mutex_);
  const BatchId id{batches_.size() + 1};
  batches_[id] = {{id}, on_finished};
  return id;
}

void Mailbox::JoinBatch(BatchId batch) {
  const std::lock_guard lock(mutex_);
  ++batches_.at(batch).status.total;
}

void Mailbox::ReleaseBatch(BatchId batch) {
  const std::lock_guard lock(mutex_);
  batches_.at(batch).held = false;
  FinishIfDone(batches_.at(batch));
}

BatchStatus Mailbox::GetBatch(BatchId batch) const {
  const std::lock_guard lock(mutex_);
  const auto found = batches_.find(batch);
  return found == batches_.end() ? BatchStatus{} : found->second.status;
}

void Mailbox::Finished(ImportEvent event, Recipients recipients) {
  const ImportOutcome outcome = event.outcome;
  const std::lock_guard lock(mutex_);
  Post(SourceLetter{std::move(event), std::move(recipients.callbacks)});
  for (const BatchId id : recipients.batches) {
    BatchStatus& status = batches_.at(id).status;
    ++(outcome == ImportOutcome::kFailed      ? status.failed
       : outcome == ImportOutcome::kCancelled ? status.cancelled
                                              : status.completed);
    FinishIfDone(batches_.at(id));
  }
}

void Mailbox::Problem(Diagnostic problem) {
  const std::lock_guard lock(mutex_);
  Post(std::move(problem));
}

void Mailbox::Progress(const VirtualPath& source, float fraction) {
  if (observer_ == nullptr) return;
  const std::lock_guard lock(mutex_);
  Post(ProgressLetter{source.Text(), fraction});
}

void Mailbox::Log(const VirtualPath& source, std::string_view line) {
  if (observer_ == nullptr) return;
  const std::lock_guard lock(mutex_);
  Post(LogLetter{source.Text(), std::string(line)});
}

void Mailbox::Post(Letter letter) {
  read_.clear();
  // Progress can wait for the next tick that something else causes.
  const bool wakes = !std::holds_alternative<ProgressLetter>(letter);
  waiting_.push_back(std::move(letter));
  if (wakes) wake_.notify_all();
}

void Mailbox::FinishIfDone(Batch& batch) {
  BatchStatus& status = batch.status;
  if (batch.held || status.finished || status.completed + status.failed + status.cancelled < status.total)
    return;
  status.finished = true;
  Post(batch);
}

void Mailbox::Deliver() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return;
  std::list<Letter> letters;
  letters.swap(waiting_);
  lock.unlock();
  for (const Letter& letter : letters) Open(letter);
  lock.lock();
  read_.splice(read_.end(), letters);
}

void Mailbox::Open(const Letter& letter) {
  ImportObserver* observer = observer_;
  if (const auto* source = std::get_if<SourceLetter>(&letter)) {
    if (observer != nullptr) observer->OnFinished(source->event);
    for (const ImportCallback& callback : source->callbacks)
      callback.function(callback.context, source->event);
  } else if (const auto* batch = std::get_if<Batch>(&letter)) {
    if (batch->on_finished.function != nullptr)
      batch->on_finished.function(batch->on_finished.context, batch->status);
  } else if (observer == nullptr) {
    return;
  } else if (const auto* progress = std::get_if<ProgressLetter>(&letter)) {
    observer->OnProgress(progress->path, progress->fraction);
  } else if (const auto* log = std::get_if<LogLetter>(&letter)) {
    observer->OnLog(log->path, log->line);
  } else {
    observer->OnProblem(std::get<Diagnostic>(letter));
  }
}

void Mailbox::Wait(std::chrono::milliseconds timeout, const std::function<bool()>& is_ready) {
  std::unique_lock lock(mutex_);
  wake_.wait_for(lock, timeout, [&] { return !waiting_.empty() || is_ready(); });
}

void Mailbox::Wake() {
  const std::lock_guard lock(mutex_);
  wake_.notify_all();
}

}  // namespace galley
