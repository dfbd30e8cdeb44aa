// Plan: from a source's import result, its settings and the requests on it, to its cook jobs and their ids.
#pragma once

#include <vector>

#include "pipeline/project.h"

namespace galley {

struct SourcePlanInput {
  const VirtualPath& path;
  AssetId id;
  const ImportResult& import;
  const Settings& chosen;
  const SidecarChoices& choices;
  std::span<const Request> requests;  ///< What other sources ask of it.
};

/// The source's assets, main one first, with all but `cooked` and `dependencies` filled in.
/// It runs without the project's mutex, so it must use nothing that the mutex guards, such as
/// `project.config`.
Result<std::vector<AssetRecord>> PlanAssets(const Project& project, const SourcePlanInput& source);

}  // namespace galley
