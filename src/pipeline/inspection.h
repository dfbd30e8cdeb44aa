// A project as it stands, for commands that only look. It takes no lock and writes nothing, so it works while
// another process cooks.
#pragma once

#include <functional>
#include <memory>

#include "pipeline/project.h"
#include "pipeline/registry/identity.h"

namespace galley {

struct Inspection {
  std::unique_ptr<Project> project;    ///< With every stale source marked.
  std::vector<RemovedSource> removed;  ///< Gone since the last cook.
};

/// Judges staleness at the quality of the last cook.
Result<Inspection> InspectProject(const DiskPath& root, Platform platform,
                                  const std::function<Status(StepTable&)>& register_steps);

}  // namespace galley
