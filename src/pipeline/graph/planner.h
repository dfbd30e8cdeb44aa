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

/// The asset that `reference` means among one source's, or null.
const AssetRecord* FindReferenced(const std::vector<AssetRecord>& assets, const Reference& reference);

/// The index of the draft with that kind and name, or the number of drafts.
std::size_t FindDraft(const ImportResult& import, const Kind& kind, std::string_view name);

/// Likewise the draft that gets `id`, in the source that has the id `source`.
std::size_t FindDraft(const ImportResult& import, AssetId source, const SidecarChoices& choices, AssetId id);

}  // namespace galley
