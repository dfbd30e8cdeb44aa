#include "pipeline/schedule/active_sources.h"

#include <algorithm>
#include <cassert>

#include "pipeline/schedule/scheduler_parts.h"

namespace galley {

ActiveSource* ActiveSources::Find(const VirtualPath& path) {
  parts_.project.AssertLocked();
  return sources_.Find(path);
}

ActiveSource* ActiveSources::FindInOrder(const VirtualPath& path) {
  parts_.project.AssertLocked();
  return sources_.FindInOrder(path, cursor_);
}

void ActiveSources::Reserve(std::size_t count) {
  parts_.project.AssertLocked();
  sources_.Reserve(sources_.Size() + count);
}

ActiveSource* ActiveSources::Join(SourceEntry& entry, const Demand& demand, ImportCallback callback) {
  parts_.project.AssertLocked();
  assert(entry.importer != nullptr);
  const auto [found, is_new] = sources_.FindOrAdd(*entry.path);
  ActiveSource& active = found.second;
  entry.stale = true;
  if (callback.function != nullptr) active.recipients.callbacks.push_back(callback);
  for (const BatchId batch : demand.batches) {
    if (std::ranges::count(active.recipients.batches, batch) > 0) continue;
    active.recipients.batches.push_back(batch);
    parts_.mailbox.JoinBatch(batch);
  }
  if (!is_new) {
    Raise(active, demand.priority);
    return &active;
  }

  active.path = *entry.path;
  active.entry = &entry;
  active.priority = demand.priority;
  ++parts_.results.unfinished;
  if (stopped_) {
    Drop(active);
    return nullptr;
  }
  parts_.barrier.ExpectImport(active);
  const bool was_empty = queue_.Size(active.priority) == 0;
  queue_.Push({active.path, active.priority});
  if (was_empty) parts_.mailbox.Wake();
  return &active;
}

ActiveSource* ActiveSources::PullIn(SourceEntry& target, const ActiveSource& needer) {
  ActiveSource* pulled = Join(target, needer.GetDemand());
  if (pulled != nullptr && pulled->phase == Phase::kQueued && queue_.Remove(pulled->path))
    SubmitImport(pulled->path, pulled->priority);
  return pulled;
}

void ActiveSources::Raise(ActiveSource& active, Priority priority) {
  parts_.project.AssertLocked();
  for (std::vector<ActiveSource*> pending = {&active}; !pending.empty();) {
    ActiveSource& next = *pending.back();
    pending.pop_back();
    if (priority <= next.priority) continue;
    parts_.barrier.NoteRaised(next, std::exchange(next.priority, priority));
    if (next.phase == Phase::kQueued) {
      // A source that has left the queue may be far back in the pool's. Whichever task comes first takes it.
      queue_.Raise(next.path, priority) ? parts_.mailbox.Wake() : SubmitImport(next.path, priority);
      continue;
    }
    for (const auto& cook : next.attempt->cooks) parts_.cooking.Raise(*cook, priority);
    for (const VirtualPath& target : parts_.project.graph.Targets(next.path)) {
      if (ActiveSource* lent_to = Find(target)) pending.push_back(lent_to);
    }
  }
  parts_.barrier.ReleaseReadySources();
}

void ActiveSources::Restart(ActiveSource& active) {
  Abandon(active);
  active.phase = Phase::kQueued;
  parts_.barrier.ExpectImport(active);
  SubmitImport(active.path, active.priority);
}

void ActiveSources::Drop(ActiveSource& active) {
  queue_.Remove(active.path);
  active.entry = parts_.project.registry.Find(active.path);
  parts_.mailbox.Finished({.path = active.path.Text(),
                           .id = active.entry != nullptr ? active.entry->id : AssetId{},
                           .outcome = ImportOutcome::kCancelled},
                          std::move(active.recipients));
  --parts_.results.unfinished;
  Remove(active);
}

void ActiveSources::Remove(ActiveSource& active) {
  Abandon(active);
  parts_.barrier.StopExpectingImport(active);
  if (active.entry != nullptr) active.entry->in_progress = false;
  sources_.Erase(active.path);
  if (sources_.IsEmpty()) parts_.results.Hurry();
}

void ActiveSources::Stop() {
  stopped_ = true;
  sources_.ForEach([&](const VirtualPath& /*path*/, ActiveSource& active) { Drop(active); });
}

void ActiveSources::Admit(std::size_t max_sources) {
  for (std::size_t admitted = 0; admitted < max_sources; ++admitted) {
    std::optional<QueuedSource> source =
        queue_.Pop(parts_.tasks.IsFull() ? Priority::kImmediate : Priority::kBackground);
    if (!source) return;
    SubmitImport(std::move(source->path), source->priority);
  }
}

bool ActiveSources::HasSourcesToAdmit() const {
  return queue_.Size(parts_.tasks.WantsMore() ? Priority::kBackground : Priority::kImmediate) > 0;
}

ByteSize ActiveSources::ImportMemory(const VirtualPath& path) const {
  // An import holds the source, what a parser makes of it, and the product.
  return {4 * parts_.project.files.Facts(path).size.bytes};
}

void ActiveSources::SubmitImport(VirtualPath path, Priority priority) {
  const ByteSize memory = ImportMemory(path);
  parts_.tasks.Submit(
      priority, [this, path = std::move(path)] { parts_.importing.Import(path); }, memory);
}

void ActiveSources::Abandon(ActiveSource& active) {
  parts_.project.AssertLocked();
  const AttemptPtr attempt = std::exchange(active.attempt, nullptr);
  if (!attempt) return;
  attempt->abandoned = true;
  for (const auto& cook : attempt->cooks) parts_.cooking.CancelIfUnwanted(cook);
}

}  // namespace galley
