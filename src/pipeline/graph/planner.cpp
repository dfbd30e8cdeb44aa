#include "pipeline/graph/planner.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "pipeline/config/source_settings.h"
#include "pipeline/registry/naming.h"
#include "steps/guarded.h"

namespace galley {
namespace {

/// The requests on each asset, by its kind and name. Each request is keyed by its packed bytes, which makes
/// them distinct and ordered.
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

/// Plans the drafts of one source.
class DraftPlanner {
 public:
  DraftPlanner(const Project& project, const SourcePlanInput& source)
      : project_(project),
        source_(source),
        requests_(GatherRequests(source)),
        chosen_(source.config, project.platform, source.path, source.choices) {}

  std::vector<Settings> RequestsOn(const AssetDraft& draft) const {
    std::vector<Settings> on_draft;
    if (const auto found = requests_.find({draft.kind, draft.name}); found != requests_.end()) {
      for (const auto& [packed, request] : found->second) on_draft.push_back(request);
    }
    return on_draft;
  }

  Result<const Registered<Cooker>*> CookerOf(const AssetDraft& draft) const {
    if (const Registered<Cooker>* cooker = project_.steps.CookerFor(draft.kind)) return cooker;
    return Unsupported(fmt::format("no cooker is registered for the kind \"{}\"", draft.kind.Name()),
                       "register one along with the importer");
  }

  /// `input` has the requests, and says whether origins are wanted. This fills in the rest.
  Result<std::vector<CookPlan>> Plan(const Registered<Cooker>& cooker, const AssetDraft& draft,
                                     PlanInput input) const {
    input.source = source_.path.Text();
    input.name = draft.name;
    input.platform = source_.config.BaseOf(project_.platform);
    input.quality = project_.quality;
    input.chosen = chosen_.ForAsset({draft.kind, draft.name}, cooker.info);
    if (!source_.set.empty() && !cooker.step->SetOf(input.source).empty()) input.set = source_.set;
    const auto plan = [&] { return cooker.step->Plan(input); };
    GALLEY_ASSIGN(std::vector<CookPlan> plans, Guarded(plan));
    // The names of the variants are known only now, so a rule that names one takes a second plan.
    for (std::size_t index = 1; index < plans.size() && chosen_.HasRulesForSubAssets(); ++index) {
      const std::string name = SubName(draft.name, plans[index].variant);
      Settings own = chosen_.OnlyForVariant({draft.kind, name}, draft.name, cooker.info);
      if (!own.values.empty()) input.chosen_for_variants[plans[index].variant] = std::move(own);
    }
    if (!input.chosen_for_variants.empty()) {
      GALLEY_ASSIGN(plans, Guarded(plan));
    }
    if (plans.empty() || !plans.front().variant.empty())
      return Invalid("the " + draft.kind.Name() + " cooker's first plan is not the asset itself");
    return plans;
  }

 private:
  const Project& project_;
  const SourcePlanInput& source_;
  RequestsByAsset requests_;
  SourceSettings chosen_;
};

Status AddAssetsOf(const DraftPlanner& planner, const SourcePlanInput& source, const AssetDraft& draft,
                   std::vector<AssetRecord>& assets) {
  GALLEY_ASSIGN(const Registered<Cooker>* cooker, planner.CookerOf(draft));
  const std::vector<Settings> requests = planner.RequestsOn(draft);
  GALLEY_ASSIGN(std::vector<CookPlan> plans, planner.Plan(*cooker, draft, {.requests = requests}));
  for (CookPlan& plan : plans) {
    // The key holds neither the platform nor the spare settings: see kAsksForExtras.
    const Hash key = HashOfPacked(kRecordVersion, std::string_view("cook"), cooker->identity, plan.settings,
                                  draft.product);
    AssetRecord& asset =
        assets.emplace_back(AssetRecord{.id = IdOfDraft(source.id, source.choices, draft, plan.variant),
                                        .kind = draft.kind,
                                        .origin = draft.name,
                                        .variant = std::move(plan.variant),
                                        .reason = std::move(plan.reason),
                                        .product = draft.product,
                                        .job = RecipeOf(cooker->info, std::move(plan.settings), key),
                                        .spare_settings = std::move(plan.spare_settings)});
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
  const DraftPlanner planner(project, source);
  std::vector<AssetRecord> assets;
  for (const AssetDraft& draft : source.import.assets) {
    if (const Status planned = AddAssetsOf(planner, source, draft, assets); !planned) {
      return draft.name.empty() ? planned.GetError()
                                : Within(Describe(draft.kind, draft.name), planned.GetError());
    }
  }
  if (assets.size() > 1) GALLEY_TRY(CheckIdsDiffer(assets));
  return assets;
}

Result<std::vector<CookPlan>> ExplainPlans(const Project& project, const SourcePlanInput& source,
                                           const AssetDraft& draft) {
  const DraftPlanner planner(project, source);
  GALLEY_ASSIGN(const Registered<Cooker>* cooker, planner.CookerOf(draft));
  const std::vector<Settings> requests = planner.RequestsOn(draft);
  return planner.Plan(*cooker, draft, {.requests = requests, .wants_origins = true});
}

}  // namespace galley
