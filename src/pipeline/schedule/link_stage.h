// Settles cooked sources, each after the sources that it refers to.
//
// To settle a source is to link its references, put its new record in the registry, and hand its result to
// the publisher. A source that has to wait is listed with the source that it waits for, and is looked at
// again when that one settles, so nothing polls. Sources that refer to each other would wait for ever. The
// search finds them all cooked, and they settle together. The linker then says whether their assets form a
// cycle.
#pragma once

#include <span>
#include <unordered_set>

#include "pipeline/schedule/conclusion.h"

namespace galley {

class LinkStage {
 public:
  explicit LinkStage(SchedulerParts& parts) : parts_(parts) {}

  /// Settles each of `sources` that has nothing left to wait for, and then those that waited for it.
  void SettleWaiting(std::vector<VirtualPath> sources);

  /// Settles a source that refers to no other, with a conclusion that was drawn without the mutex.
  void SettleAlone(ActiveSource& active, Conclusion& conclusion);

 private:
  using SourceSet = std::unordered_set<const ActiveSource*>;

  std::vector<VirtualPath> ReadyGroup(ActiveSource& active);
  ActiveSource* KnownBlockerOf(ActiveSource& linking, const ActiveSource& asker);
  bool SettleGroup(std::span<const VirtualPath> group, std::vector<VirtualPath>& woken);
  void StartWrites(ActiveSource& first, const SourceLinks& links, std::span<const VirtualPath> rest);
  std::optional<SourceLinks> Link(const ActiveSource& active, const SourceSet& failing);
  void Finish(ActiveSource& active, Conclusion& conclusion);
  void RecheckClashes(const Demand& demand);

  SchedulerParts& parts_;
};

}  // namespace galley
