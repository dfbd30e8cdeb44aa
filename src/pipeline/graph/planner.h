// Planning turns a source's import result, its settings and the requests on it into its cook jobs and their
// ids.
#pragma once

#include <vector>

#include "pipeline/project.h"

namespace galley {

struct SourcePlanInput {
  const VirtualPath& path;
  AssetId id;
  const ImportResult& import;
  const ProjectConfig& config;
  const SidecarChoices& choices;
  std::span<const Request> requests;  ///< What other sources ask of it.
  std::span<const std::string> set;   ///< The other sources of its set.
};

/// Returns the source's assets, main one first, with all but `cooked` and `dependencies` filled in.
/// It runs without the project's mutex, so it must use nothing that the mutex guards, such as
/// `project.config`.
Result<std::vector<AssetRecord>> PlanAssets(const Project& project, const SourcePlanInput& source);

/// Returns the plans of one of the source's drafts, with the origins of their settings.
Result<std::vector<CookPlan>> ExplainPlans(const Project& project, const SourcePlanInput& source,
                                           const AssetDraft& draft);

}  // namespace galley
