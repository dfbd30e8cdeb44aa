// Checks, once a source's jobs have ended, that the files they read are still the same. If not, the source
// starts over.
//
// A source that refers to no other cannot fail after this. Most sources are of that sort, so this stage also
// writes their sidecars and draws their conclusions, on many threads at once.
#pragma once

#include "pipeline/schedule/active_source.h"

namespace galley {

class VerifyStage {
 public:
  explicit VerifyStage(SchedulerParts& parts) : parts_(parts) {}

  void Verify(ActiveSource& active, ProjectLock lock);

  /// Scans the files that the attempt used, and starts the source over. Call it without the project's mutex.
  void ScanAndRestart(const AttemptPtr& attempt);

 private:
  struct Orders;
  struct Findings;

  Orders TakeOrders(const ActiveSource& active);
  Findings CheckOnDisk(const Attempt& attempt, const PlannedCooks& plan, Orders& orders);
  bool MustStartOver(ActiveSource& active, const Findings& findings);

  SchedulerParts& parts_;
};

}  // namespace galley
