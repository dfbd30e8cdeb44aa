// The scheduler's classes, which reach each other through this. Only their own files include it.
//
// Unless a method says otherwise, it is called with the project's mutex held. A method that takes a
// `ProjectLock` by value takes the mutex over, and has released it when it returns. The source that it was
// given may be gone by then.
#pragma once

#include "pipeline/schedule/active_sources.h"
#include "pipeline/schedule/change_propagator.h"
#include "pipeline/schedule/cook_stage.h"
#include "pipeline/schedule/counted_tasks.h"
#include "pipeline/schedule/import_barrier.h"
#include "pipeline/schedule/import_stage.h"
#include "pipeline/schedule/link_stage.h"
#include "pipeline/schedule/pending_results.h"
#include "pipeline/schedule/plan_stage.h"
#include "pipeline/schedule/verify_stage.h"
#include "pipeline/schedule/write_stage.h"

namespace galley {

struct SchedulerParts {
  SchedulerParts(Project& own_project, const JobServices& job_services, TaskQueue& queue,
                 Mailbox& own_mailbox, PendingResults& pending)
      : project(own_project),
        services(job_services),
        mailbox(own_mailbox),
        results(pending),
        tasks(queue, own_mailbox) {}

  Project& project;
  const JobServices& services;
  Mailbox& mailbox;
  PendingResults& results;

  CountedTasks tasks;
  ActiveSources sources{*this};
  ImportBarrier barrier{*this};
  ChangePropagator changes{*this};
  ImportStage importing{*this};
  PlanStage planning{*this};
  CookStage cooking{*this};
  VerifyStage verifying{*this};
  LinkStage linking{*this};
  WriteStage writing{*this};
};

}  // namespace galley
