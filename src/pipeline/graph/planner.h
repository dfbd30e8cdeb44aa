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
};

/// The source's assets, main one first, with all but `cooked` and `dependencies` filled in.
/// The caller holds the project's mutex.
Result<std::vector<AssetRecord>> PlanAssets(const Project& project, const SourcePlanInput& source);

}  // namespace galley
