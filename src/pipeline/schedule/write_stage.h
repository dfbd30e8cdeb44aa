// Writes the files that a source needs once it is known to link: the id in its sidecar, and the placeholders
// that it refers to. A source that has never cooked must get no sidecar, so this cannot be done sooner. The
// writes are made in a task, without the project's mutex, and the source is then linked again.
#pragma once

#include "pipeline/schedule/active_source.h"

namespace galley {

class WriteStage {
 public:
  struct Order {
    ActiveSource* active = nullptr;
    std::vector<BuiltinAsset> placeholders;
  };

  explicit WriteStage(SchedulerParts& parts) : parts_(parts) {}

  /// Returns false if the source is going to fail, or if its files have been written.
  bool HasFilesToWrite(const ActiveSource& active, const SourceLinks& links) const;

  /// Writes the files of all the sources in one task.
  void Start(std::vector<Order> orders);

 private:
  struct Job;

  void Write(Job& job) const;
  void TakeOutcome(Job& job);

  SchedulerParts& parts_;
};

}  // namespace galley
