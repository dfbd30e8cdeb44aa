// Carries a change to the sources that it affects. The change may come from a scan, or from another source
// that has just been imported or settled. An affected source is queued, planned again or started over,
// whichever is least.
#pragma once

#include <span>

#include "pipeline/schedule/active_source.h"
#include "pipeline/survey.h"

namespace galley {

class ChangePropagator {
 public:
  explicit ChangePropagator(SchedulerParts& parts) : parts_(parts) {}

  // These are described in scheduler.h.
  void Schedule(SourceEntry& entry, const Demand& demand, ImportCallback callback = {},
                Reuse reuse = Reuse::kAllowed);
  void Schedule(std::span<const VirtualPath> sources, const Demand& demand);
  void TakeRemovals(const Survey& survey, const Demand& demand);
  bool Cancel(const VirtualPath& path);

  /// Gives the graph the edges of the source's present import, and queues the sources whose requests that
  /// changes.
  void UpdateEdges(ActiveSource& active);

  /// Does that only if an id that the source refers to has been found or lost since its edges were set.
  void UpdateOutdatedEdges(ActiveSource& active);
  void UpdateAllOutdatedEdges();

  /// Tells the sources that name one of the record's sub-assets by id that it has come or gone.
  void AnnounceSubAssets(const SourceEntry& entry, const SourceRecord& record, const Demand& demand);

  /// Checks the settled sources that follow any of `topics`, and queues those that are now stale.
  void RecheckFollowers(std::span<const Topic> topics, const Demand& demand);

 private:
  void Reconsider(ActiveSource& active);

  SchedulerParts& parts_;
  std::vector<VirtualPath> with_outdated_edges_;
};

}  // namespace galley
