// Begins an attempt at a source, runs its import, and tells the rest of the project what the import found.
#pragma once

#include "pipeline/jobs/import_job.h"
#include "pipeline/schedule/active_source.h"

namespace galley {

class ImportStage {
 public:
  explicit ImportStage(SchedulerParts& parts) : parts_(parts) {}

  /// This is the body of a task. It does nothing unless the source is still queued.
  void Import(const VirtualPath& path);

 private:
  void Begin(ActiveSource& active, const AttemptPtr& attempt);
  void Prepare(Attempt& attempt, SourceRecord before, const Hash& recipe) const;
  void Refuse(const AttemptPtr& attempt, const Error& error, const VirtualPath& sidecar_owner);
  void RunJob(const AttemptPtr& attempt, Sharing sharing);
  void SeekElsewhere(const AttemptPtr& attempt, ImportJobOutput missed);
  void TakeResult(const AttemptPtr& attempt, ImportJobOutput output);
  void PullInTargets(const ActiveSource& active);

  SchedulerParts& parts_;
};

}  // namespace galley
