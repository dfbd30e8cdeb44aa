#include "pipeline/schedule/write_stage.h"

#include <algorithm>
#include <cassert>

#include "base/try.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/registry/sidecar_writer.h"
#include "pipeline/schedule/scheduler_parts.h"

namespace galley {
namespace {

Status WritePlaceholders(const JobServices& services, const std::vector<BuiltinAsset>& placeholders) {
  for (const BuiltinAsset& builtin : placeholders) {
    const Bytes& cooked = builtin.placeholder.cooked;
    const Hash output = Hash::Of(cooked);
    GALLEY_TRY(services.store.PutBlob(output, cooked));
    GALLEY_TRY(services.cooked_files.Put(output, cooked));
  }
  return {};
}

}  // namespace

struct WriteStage::Job {
  AttemptPtr attempt;
  PlanPtr plan;
  std::vector<BuiltinAsset> placeholders;
  std::optional<SidecarWrite> sidecar;
  std::optional<Diagnostic> new_id_note;  ///< Set if the write replaces an id that clashes.
  Result<WrittenSidecar> outcome = Cancelled();
};

bool WriteStage::HasFilesToWrite(const ActiveSource& active, const SourceLinks& links) const {
  const PlannedCooks& plan = *active.attempt->plan;
  if (links.HasError() || plan.write_error) return false;
  return NeedsIdWritten(parts_.project, *active.entry) ||
         std::ranges::any_of(links.builtins, [&](const BuiltinAsset& each) {
           return std::ranges::count(plan.written_placeholders, each.id) == 0;
         });
}

void WriteStage::Start(std::vector<Order> orders) {
  Project& project = parts_.project;
  const auto jobs = std::make_shared<std::vector<Job>>();
  Priority priority = Priority::kBackground;
  for (Order& order : orders) {
    ActiveSource& active = *order.active;
    assert(active.phase == Phase::kLinking);
    active.phase = Phase::kWriting;
    priority = std::max(priority, active.priority);
    Job& job = jobs->emplace_back(Job{active.attempt, active.attempt->plan, std::move(order.placeholders)});
    if (!NeedsIdWritten(project, *active.entry)) continue;
    job.sidecar = PlanSidecarWrite(project, *active.entry);
    if (active.entry->HasClashingClaim()) job.new_id_note = NewIdNote(project, *active.entry);
  }

  // The task is short and other sources may come to wait for it, so it goes ahead of the batch that it
  // belongs to.
  parts_.tasks.Submit(priority == Priority::kBackground ? Priority::kNormal : Priority::kImmediate,
                      [this, jobs] {
                        std::vector<VirtualPath> paths;
                        for (Job& job : *jobs) {
                          Write(job);
                          paths.push_back(job.attempt->path);
                        }
                        const ProjectLock lock(parts_.project.mutex);
                        for (Job& job : *jobs) TakeOutcome(job);
                        parts_.linking.SettleWaiting(std::move(paths));
                      });
}

void WriteStage::Write(Job& job) const {
  parts_.project.AssertUnlocked();
  if (job.attempt->abandoned) return;
  if (const Status written = WritePlaceholders(parts_.services, job.placeholders); !written) {
    job.outcome = written.GetError();
  } else {
    job.outcome = job.sidecar ? WriteSidecar(parts_.project, *job.sidecar) : WrittenSidecar();
  }
}

void WriteStage::TakeOutcome(Job& job) {
  Project& project = parts_.project;
  Attempt& attempt = *job.attempt;
  // The file has been written, so the registry must hear of it even if the attempt is over.
  if (job.outcome && job.sidecar) {
    const bool choices_moved = NoteWrittenSidecar(project, *job.sidecar, *job.outcome);
    if (choices_moved && !attempt.abandoned)
      attempt.recipe_after_edit = RecipeDigest(project, *attempt.active->entry);
    if (job.new_id_note) {
      parts_.mailbox.Problem(*job.new_id_note);
      const Topic replaced = IdTopic(job.sidecar->claimed);
      parts_.changes.RecheckFollowers({&replaced, 1},
                                      attempt.abandoned ? Demand() : attempt.active->GetDemand());
    }
  }

  ActiveSource* active = attempt.IfCurrent(job.plan);
  if (active == nullptr) return;
  assert(active->phase == Phase::kWriting);
  const bool sidecar_has_changed = !job.outcome && job.outcome.GetError().code != ErrorCode::kSystem;
  if (sidecar_has_changed && ++active->restarts <= ActiveSource::kMostRestarts) {
    active->phase = Phase::kVerifying;
    parts_.tasks.Submit(active->priority,
                        [this, outdated = job.attempt] { parts_.verifying.ScanAndRestart(outdated); });
    return;
  }
  if (!job.outcome) job.plan->write_error = job.outcome.GetError();
  for (const BuiltinAsset& builtin : job.placeholders) job.plan->written_placeholders.push_back(builtin.id);
  active->phase = Phase::kLinking;
  active->blocker.reset();
}

}  // namespace galley
