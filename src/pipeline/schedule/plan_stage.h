// Turns an imported source into its cook jobs. A cook that reads other sources' products, as a bake does, is
// planned only once those sources have settled, since their products are part of its key.
#pragma once

#include "pipeline/schedule/active_source.h"
#include "pipeline/schedule/cook_stage.h"

namespace galley {

class PlanStage {
 public:
  explicit PlanStage(SchedulerParts& parts) : parts_(parts) {}

  /// Plans the source and starts its cooks, or makes it wait for the products that they read.
  void Plan(ActiveSource& active, ProjectLock lock);

  /// Submits a task that plans the source, if it is still in the phase `from` by then.
  void PlanLater(VirtualPath path, Priority priority, Phase from);

  /// Throws any plan away, and has a task look again whether the products that the source reads are there.
  void PlanOnceProductsAreIn(ActiveSource& active);

  /// Whether the products that the source's cooks read, or its links to them, differ from when it was
  /// planned.
  bool ProductsHaveChanged(const ActiveSource& active);

 private:
  /// What planning needs of the project, copied while the mutex is held.
  struct Surroundings {
    std::vector<Request> requests;
    std::vector<std::vector<PlannedInput>> inputs;  ///< For each draft, if the source reads products.
    bool can_link = true;
    Reuse reuse = Reuse::kAllowed;
    Bytes source_bytes;
  };

  bool AwaitProducts(ActiveSource& active);
  void GatherInputs(ActiveSource& active, Surroundings& surroundings);
  std::vector<NeededCook> FindNeededCooks(const Attempt& attempt, PlannedCooks& plan,
                                          Surroundings& surroundings) const;

  SchedulerParts& parts_;
};

}  // namespace galley
