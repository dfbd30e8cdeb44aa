// The scheduler takes each stale source from the queue to the point where it can be published.
//
// It has no thread of its own, and nothing polls. A tick admits queued sources to the pool as tasks. When a
// task's job ends, the same task moves the source on, and wakes any source that was waiting for it. A source
// passes through these stages, each of which is a class in this folder:
//
//   ImportStage  runs the importer, and gives the graph the source's references and requests
//   PlanStage    turns the import, the settings and other sources' requests into cook jobs
//   CookStage    runs those jobs, each once however many sources want it
//   VerifyStage  checks that the files which the jobs read have not changed meanwhile
//   LinkStage    waits for the sources that it refers to, resolves its references, and records the result
//   WriteStage   writes its sidecar and placeholders, if linking finds that they are needed
//
// Three more classes serve all the stages. `ActiveSources` is the table of sources and their priorities: a
// source that waits lends its priority to what it waits for. `ImportBarrier` holds a source back from
// planning while requests may still arrive. `ChangePropagator` decides what a change means for the sources
// that it reaches.
//
// A source's files may change at any time, so its work is grouped in two levels that can be thrown away. An
// `Attempt` is all that follows from one version of its inputs. Within it, a `PlannedCooks` is all that
// follows from one set of requests. Nothing ever waits for a task to stop. The task finds that its attempt or
// plan has been replaced, and ends.
//
// One mutex, the project's, guards the scheduler, the registry and the graph. A stage copies what it needs
// while it holds the mutex, releases it to do the work, and then takes it again to check that the work is
// still wanted.
#pragma once

#include <span>

#include "pipeline/schedule/active_source.h"
#include "pipeline/schedule/pending_results.h"
#include "pipeline/schedule/task_queue.h"
#include "pipeline/survey.h"

namespace galley {

class Scheduler {
 public:
  Scheduler(Project& project, const JobServices& services, TaskQueue& tasks, Mailbox& mailbox,
            PendingResults& results);
  ~Scheduler();

  // These assert that the project's mutex is held.

  /// Queues a source. If it is under way already, this joins that work, and starts it over only if its inputs
  /// changed.
  void Schedule(SourceEntry& entry, const Demand& demand, ImportCallback callback = {},
                Reuse reuse = Reuse::kAllowed);
  void Schedule(std::span<const VirtualPath> sources, const Demand& demand);

  /// Drops the work of sources that are gone, and reports removals. Call it before the mutex is released
  /// after a scan.
  void TakeRemovals(const Survey& survey, const Demand& demand);

  /// Returns false if the source was neither queued nor under way.
  bool Cancel(const VirtualPath& path);

  /// Cancels everything, now and from now on.
  void Stop();
  bool IsIdle() const;

  // These need no lock.

  /// Sends up to `max_sources` queued sources to the pool.
  void Admit(std::size_t max_sources);
  bool HasSourcesToAdmit() const;
  std::size_t QueuedCount() const;
  void WaitForTasks();

 private:
  std::unique_ptr<SchedulerParts> parts_;
};

}  // namespace galley
