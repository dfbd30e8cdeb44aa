#include "kinds/texture/plan.h"

#include <algorithm>
#include <map>

#include "base/try.h"
#include "kinds/texture/requests.h"
#include "kinds/texture/settings.h"
#include "kinds/texture/usage.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

/// The indices of the requests for each usage, less those for a DataChannel. The map's order is the order in
/// which usages claim the main asset.
using RequestsByUsage = std::map<TextureUsage, std::vector<std::size_t>>;

RequestsByUsage SortRequests(std::span<const Settings> requests) {
  RequestsByUsage sorted;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (requests[i].values.contains("channel")) continue;
    if (const auto usage = ParseUsage(requests[i].Get<std::string>("usage").value_or("")))
      sorted[*usage].push_back(i);
  }
  return sorted;
}

InferredUsage MainUsage(const PlanInput& input, const RequestsByUsage& requested) {
  if (const auto chosen = ParseUsage(input.chosen.Get<std::string>("usage").value_or(""))) {
    return {*chosen, "its settings say so"};
  }
  if (!requested.empty())
    return {requested.begin()->first, requested.begin()->first == TextureUsage::kUi
                                          ? "it is a page of an atlas"
                                          : "a material uses it so"};
  return input.name.empty() ? UsageFromPath(input.source) : UsageFromName(input.name);
}

/// Says where each setting came from that the plan has and `input.chosen` lacks.
void AddOrigins(const PlanInput& input, const InferredUsage& inferred, CookPlan& plan) {
  plan.origins.push_back({"usage", inferred.reason});
  plan.origins.push_back(OriginOfFormat("format", ToString(inferred.usage), input));
  plan.origins.push_back({"mips", "its usage"});
  plan.origins.push_back({"format_from", "no `format` setting"});
  if (plan.serves.empty()) plan.origins.push_back({"wrap", "its usage"});
}

Result<CookPlan> PlanUsage(const PlanInput& input, const InferredUsage& inferred,
                           std::vector<std::size_t> served) {
  const std::string usage(ToString(inferred.usage));
  CookPlan plan{.settings = input.chosen,
                .serves = std::move(served),
                .reason = "usage is " + usage + ": " + inferred.reason};
  plan.settings.Set("usage", usage);
  QualitySetting::AddTo(plan, input);
  AddRequests(input, inferred.usage, plan);
  GALLEY_ASSIGN(plan.settings, EffectiveSettings(std::move(plan.settings), input.platform));
  if (input.wants_origins) AddOrigins(input, inferred, plan);
  return plan;
}

/// A format or swizzle that was chosen for the whole texture is meant for its main usage, so a variant has
/// only those that were chosen for that variant itself.
PlanInput InputOfVariant(PlanInput input, std::string_view variant, TextureUsage usage) {
  input.chosen.values.erase("format");
  input.chosen.values.erase("swizzle");
  if (usage != TextureUsage::kColor) input.chosen.values.erase("alpha_cutoff");
  if (const auto own = input.chosen_for_variants.find(variant); own != input.chosen_for_variants.end()) {
    for (const auto& [name, value] : own->second.values) input.chosen.Set(name, value);
  }
  return input;
}

/// Adds the variant that holds `channel` in its red, if any material asks for that.
Status PlanChannel(const PlanInput& input, DataChannel channel, std::vector<CookPlan>& plans) {
  const std::string_view name = kDataChannelNames.at(static_cast<std::size_t>(channel));
  std::vector<std::size_t> served;
  for (std::size_t i = 0; i < input.requests.size(); ++i) {
    if (input.requests[i].Get<std::string>("channel") == name) served.push_back(i);
  }
  if (served.empty()) return {};
  const bool is_alpha = channel == DataChannel::kAlpha;
  PlanInput own = InputOfVariant(input, name, TextureUsage::kData);
  if (is_alpha) {
    own.chosen.values.emplace("swizzle", std::string("aaa1"));
  } else {
    own.chosen.Set("inverts", true);
  }
  const char* reason = is_alpha ? "a material takes its alpha as opacity"
                                : "a material takes its inverse as roughness or opacity";
  GALLEY_ASSIGN(CookPlan plan, PlanUsage(own, {TextureUsage::kData, reason}, std::move(served)));
  if (input.wants_origins) plan.origins.push_back({is_alpha ? "swizzle" : "inverts", reason});
  plan.variant = name;
  plans.push_back(std::move(plan));
  return {};
}

}  // namespace

Result<std::vector<CookPlan>> PlanTexture(const PlanInput& input) {
  RequestsByUsage requested = SortRequests(input.requests);
  const InferredUsage main = MainUsage(input, requested);
  auto served = requested.extract(main.usage);
  std::vector<CookPlan> plans(1);
  GALLEY_ASSIGN(plans[0],
                PlanUsage(input, main, served ? std::move(served.mapped()) : std::vector<std::size_t>()));
  for (auto& [usage, places] : requested) {
    GALLEY_ASSIGN(CookPlan plan, PlanUsage(InputOfVariant(input, ToString(usage), usage),
                                           {usage, "a material uses it so"}, std::move(places)));
    plan.variant = ToString(usage);
    plans.push_back(std::move(plan));
  }
  for (const DataChannel channel : {DataChannel::kInverted, DataChannel::kAlpha})
    GALLEY_TRY(PlanChannel(input, channel, plans));
  return plans;
}

}  // namespace galley
