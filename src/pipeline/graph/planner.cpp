#include "pipeline/graph/planner.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "pipeline/registry/naming.h"
#include "steps/guarded.h"

namespace galley {
namespace {

/// By kind and name. Each request is keyed by its packed bytes, which makes them distinct and ordered.
using RequestsByAsset = std::map<std::pair<Kind, std::string>, std::map<std::string, Settings>>;

RequestsByAsset GatherRequests(const SourcePlanInput& source) {
  RequestsByAsset requests;
  const auto add = [&](const Kind& kind, const std::string& name, const Settings& request) {
    if (!request.values.empty()) requests[{kind, name}].emplace(AsText(Pack(request)), request);
  };
  std::unordered_map<AssetId, std::size_t> drafts_by_id;
  for (const Request& request : source.requests) {
    if (request.id.IsNil()) {
      add(request.kind, request.name, request.settings);
      continue;
    }
    if (drafts_by_id.empty()) drafts_by_id = DraftsById(source.import, source.id, source.choices);
    if (const auto draft = drafts_by_id.find(request.id); draft != drafts_by_id.end())
      add(request.kind, source.import.assets[draft->second].name, request.settings);
  }
  for (const AssetDraft& draft : source.import.assets) {
    for (const Reference& reference : draft.references) {
      if (reference.NamesOwnSource()) add(reference.kind, reference.name, reference.request);
    }
  }
  return requests;
}

Status PlanDraft(const Project& project, const SourcePlanInput& source, const AssetDraft& draft,
                 const std::vector<Settings>& requests, std::vector<AssetRecord>& assets) {
  const Registered<Cooker>* cooker = project.steps.CookerFor(draft.kind);
  if (cooker == nullptr) {
    return Unsupported(fmt::format("no cooker is registered for the kind \"{}\"", draft.kind.Name()),
                       "register one along with the importer");
  }
  const PlanInput input{source.path.Text(),
                        draft.name,
                        project.platform,
                        project.quality,
                        SettingsForStep(source.chosen, cooker->info),
                        requests};
  GALLEY_ASSIGN(std::vector<CookPlan> plans, Guarded([&] { return cooker->step->Plan(input); }));
  if (plans.empty() || !plans.front().variant.empty())
    return Invalid("the " + draft.kind.Name() + " cooker's first plan is not the asset itself");
  for (CookPlan& plan : plans) {
    const Hash key = HashOfPacked(kRecordVersion, std::string_view("cook"), cooker->identity, plan.settings,
                                  project.platform, draft.product);
    AssetRecord& asset =
        assets.emplace_back(AssetRecord{.id = IdOfDraft(source.id, source.choices, draft, plan.variant),
                                        .kind = draft.kind,
                                        .origin = draft.name,
                                        .variant = std::move(plan.variant),
                                        .reason = std::move(plan.reason),
                                        .product = draft.product,
                                        .job = RecipeOf(cooker->info, std::move(plan.settings), key)});
    for (const std::size_t index : plan.serves) {
      if (!asset.variant.empty() && index < requests.size()) asset.serves.push_back(requests[index]);
    }
  }
  return {};
}

Status CheckIdsDiffer(const std::vector<AssetRecord>& assets) {
  std::unordered_map<AssetId, const AssetRecord*> seen;
  for (const AssetRecord& asset : assets) {
    const auto [other, is_new] = seen.emplace(asset.id, &asset);
    if (is_new) continue;
    return Invalid(fmt::format("{} and {} would have the same id",
                               Describe(asset.kind, SubName(asset.origin, asset.variant)),
                               Describe(asset.kind, SubName(other->second->origin, other->second->variant))),
                   "rename one of them, or take the old name out of [renamed] in the sidecar");
  }
  return {};
}

}  // namespace

Result<std::vector<AssetRecord>> PlanAssets(const Project& project, const SourcePlanInput& source) {
  const RequestsByAsset requests = GatherRequests(source);
  std::vector<AssetRecord> assets;
  for (const AssetDraft& draft : source.import.assets) {
    std::vector<Settings> on_draft;
    if (const auto found = requests.find({draft.kind, draft.name}); found != requests.end()) {
      for (const auto& [packed, request] : found->second) on_draft.push_back(request);
    }
    if (const Status planned = PlanDraft(project, source, draft, on_draft, assets); !planned) {
      return draft.name.empty() ? planned.GetError()
                                : Within(Describe(draft.kind, draft.name), planned.GetError());
    }
  }
  if (assets.size() > 1) GALLEY_TRY(CheckIdsDiffer(assets));
  return assets;
}

}  // namespace galley
