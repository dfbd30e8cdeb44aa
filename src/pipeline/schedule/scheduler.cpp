#include "pipeline/schedule/scheduler.h"

#include "pipeline/schedule/scheduler_parts.h"

namespace galley {

Scheduler::Scheduler(Project& project, const JobServices& services, TaskQueue& tasks, Mailbox& mailbox,
                     PendingResults& results)
    : parts_(std::make_unique<SchedulerParts>(project, services, tasks, mailbox, results)) {}

Scheduler::~Scheduler() = default;

void Scheduler::Schedule(SourceEntry& entry, const Demand& demand, ImportCallback callback, Reuse reuse) {
  parts_->changes.Schedule(entry, demand, callback, reuse);
}

void Scheduler::Schedule(std::span<const VirtualPath> sources, const Demand& demand) {
  parts_->changes.Schedule(sources, demand);
}

void Scheduler::TakeRemovals(const Survey& survey, const Demand& demand) {
  parts_->project.AssertLocked();
  parts_->changes.TakeRemovals(survey, demand);
}

bool Scheduler::Cancel(const VirtualPath& path) {
  return parts_->changes.Cancel(path);
}

void Scheduler::Stop() {
  parts_->project.AssertLocked();
  parts_->sources.Stop();
}

bool Scheduler::IsIdle() const {
  parts_->project.AssertLocked();
  return parts_->sources.IsEmpty();
}

void Scheduler::Admit(std::size_t max_sources) {
  parts_->sources.Admit(max_sources);
}

bool Scheduler::HasSourcesToAdmit() const {
  return parts_->sources.HasSourcesToAdmit();
}

std::size_t Scheduler::QueuedCount() const {
  return parts_->sources.QueuedCount();
}

void Scheduler::WaitForTasks() {
  parts_->project.AssertUnlocked();
  parts_->tasks.WaitForAll();
}

}  // namespace galley
