// Holds sources back from planning while imports that could change their plans are still to come.
//
// An import may make requests of other sources, which change how those are cooked. It may also bring
// sub-assets to light that other sources name by id. A source that expects either waits here, so that it is
// not cooked twice. It waits only for imports of its own priority or higher, so a save is never held up by a
// batch.
#pragma once

#include <array>

#include "pipeline/schedule/active_source.h"

namespace galley {

class ImportBarrier {
 public:
  explicit ImportBarrier(SchedulerParts& parts) : parts_(parts) {}

  void ExpectImport(ActiveSource& active);
  void StopExpectingImport(ActiveSource& active);

  /// Call after the source's priority has risen from `old`.
  void NoteRaised(const ActiveSource& active, Priority old);

  /// Whether every import of at least this priority that may make requests has ended.
  bool RequestsAreIn(Priority priority) const;

  /// Throws the source's plan away, and plans it again once `RequestsAreIn`.
  void AwaitRequests(ActiveSource& active);
  void AwaitRequestsIfChanged(ActiveSource& active);

  /// Plans the source once every stale source of the project has been imported.
  void AwaitAllImports(ActiveSource& active);

  /// Has the sources planned whose wait is over.
  void ReleaseReadySources();

 private:
  SchedulerParts& parts_;
  std::array<std::size_t, 3>
      requesters_{};  ///< By priority, the imports still to come that may make requests.
  std::array<std::vector<VirtualPath>, 3> awaiting_requests_;
  std::size_t imports_due_ = 0;
  std::vector<VirtualPath> awaiting_imports_;
};

}  // namespace galley
