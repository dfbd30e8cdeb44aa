// Works out where each of an asset's settings comes from, by planning the asset again.
#include <fmt/core.h>

#include "pipeline/config/source_settings.h"
#include "pipeline/graph/planner.h"
#include "pipeline/query/project_view.h"
#include "pipeline/query/settled_reasons.h"
#include "pipeline/registry/naming.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

/// The value that wins for one setting, and the file and line that it is written on.
struct WrittenValue {
  SettingValue value;
  std::string place;
  bool is_accepted = true;  ///< False for a value that suits only another step's setting of the same name.
};

using WrittenValues = std::map<std::string, WrittenValue, std::less<>>;

/// Returns the written values. Those that `step` accepts are in the types that it declares.
WrittenValues WrittenFor(const SourceSettings& chosen, AssetInSource asset, const StepInfo& step,
                         std::string_view sidecar_path) {
  WrittenValues written;
  chosen.ForEachChosen(asset, step, [&](const ChosenSetting& each) {
    const std::optional<SettingValue> accepted = ValueForStep(each.name, each.entry.value, step);
    written[std::string(each.name)] = {
        accepted.value_or(each.entry.value),
        fmt::format("{}:{}", each.is_from_sidecar ? sidecar_path : kConfigFile, each.entry.line),
        accepted.has_value()};
  });
  return written;
}

/// A cutoff is narrowed to a float by the plan, and is still the value that was written.
bool IsSameValue(const SettingValue& a, const SettingValue& b) {
  const auto* one = std::get_if<double>(&a);
  const auto* other = std::get_if<double>(&b);
  return one != nullptr && other != nullptr ? static_cast<float>(*one) == static_cast<float>(*other) : a == b;
}

/// Puts what a cook settled in place of what its plan expected, and drops spare settings that it did not use.
void TakeSettled(const CookResult& cooked, CookPlan& plan) {
  if (!cooked.extras) plan.spare_settings = {};
  for (const SettledSetting& settled : cooked.settled) {
    const auto origin = std::ranges::find(plan.origins, settled.name, &SettingOrigin::setting);
    if (origin == plan.origins.end()) {
      plan.origins.push_back({settled.name, settled.reason});
    } else {
      *origin = {settled.name, JoinReasons(origin->reason, plan.settings, settled)};
    }
    plan.settings.Set(settled.name, settled.value);
  }
}

/// Lists the settings of one step. `plan` has the settings that its job runs with, and its spare settings
/// only if the job uses them.
class StepExplainer {
 public:
  StepExplainer(const CookPlan& plan, const WrittenValues& written) : plan_(plan) {
    for (const auto& each : written) (each.second.is_accepted ? written_ : passed_over_).insert(each);
  }

  void AddTo(const StepInfo& step, std::vector<EffectiveSetting>& list) const {
    const auto add = [&](const std::string& name, const SettingSpec& spec) {
      if (std::ranges::count(list, name, &EffectiveSetting::name) > 0) return;
      std::string& origin = list.emplace_back(Explain(name, spec)).origin;
      if (spec.name.empty()) origin += " (it cannot be set)";
      if (const auto other = passed_over_.find(name); other != passed_over_.end())
        origin += fmt::format(" ({} at {} suits only other kinds)", ToString(other->second.value),
                              other->second.place);
    };
    for (const SettingSpec& spec : step.settings) {
      const std::size_t count_before = list.size();
      for (const auto& [name, value] : written_) {
        if (spec.is_table && name.starts_with(spec.name + '.')) add(name, spec);
      }
      if (list.size() == count_before) add(spec.name, spec);
    }
    // A plan may also add settings that people cannot write.
    for (const auto& [name, value] : plan_.settings.values) add(name, {});
  }

 private:
  EffectiveSetting Explain(const std::string& name, const SettingSpec& spec) const {
    const auto planned = plan_.settings.values.find(name);
    const auto written = written_.find(name);
    const bool is_planned = planned != plan_.settings.values.end();
    if (written != written_.end() && (!is_planned || IsSameValue(planned->second, written->second.value))) {
      const bool has_effect = is_planned || written->second.value == spec.default_value || IsCopied(name) ||
                              plan_.spare_settings.values.contains(name);
      return {name, written->second.value, {}, written->second.place, spec.help, has_effect};
    }
    if (!is_planned) return {name, spec.default_value, spec.default_text, "default", spec.help};
    return {name, planned->second, {}, ReasonFor(name, planned->second == spec.default_value), spec.help};
  }

  /// True if the plan has taken the value of this setting for another.
  bool IsCopied(const std::string& name) const {
    return std::ranges::any_of(plan_.origins, [&](const SettingOrigin& origin) {
      const auto planned = plan_.settings.values.find(origin.setting);
      const auto own = written_.find(origin.setting);
      return origin.copied_from == name && planned != plan_.settings.values.end() &&
             (own == written_.end() || own->second.value != planned->second);
    });
  }

  std::string ReasonFor(const std::string& name, bool is_default) const {
    const auto origin = std::ranges::find(plan_.origins, name, &SettingOrigin::setting);
    if (origin == plan_.origins.end())
      return is_default ? "default" : plan_.reason.empty() ? "its cooker" : plan_.reason;
    const auto copied = written_.find(origin->copied_from);
    return copied != written_.end() ? copied->first + " at " + copied->second.place : origin->reason;
  }

  const CookPlan& plan_;
  WrittenValues written_;
  WrittenValues passed_over_;
};

}  // namespace

Settings ProjectView::ChosenFor(const VirtualPath& source) const {
  const ProjectLock lock(project_->mutex);
  const SourceEntry* entry = project_->registry.FindSource(source);
  if (entry == nullptr) return {};
  const SidecarChoices choices = entry->Choices();
  return SourceSettings(*project_->config, project_->platform, source, choices).ForSource();
}

std::vector<EffectiveSetting> ProjectView::SettingsOf(const VirtualPath& source, AssetId asset) const {
  Project& project = *project_;
  ProjectLock lock(project.mutex);
  const SourceEntry* entry = project.registry.FindSource(source);
  if (entry == nullptr) return {};
  const AssetId source_id = entry->id;
  const StepInfo& importer = entry->importer->info;
  const SidecarChoices choices = entry->Choices();
  const std::shared_ptr<const ProjectConfig> config = project.config;
  const std::vector<Request> requests = project.graph.RequestsOn(source);
  const std::vector<std::string> set = project.sets.OthersWith(*entry);
  const Settings from_path = entry->importer->step->SettingsFromPath(source.Text());
  const SourceRecord record = project.UnlockAndReadRecord(*entry, lock);

  const auto live = std::ranges::find(record.live.assets, asset, &AssetRecord::id);
  if (live == record.live.assets.end()) return {};
  const auto draft = std::ranges::find_if(record.import.assets, [&](const AssetDraft& each) {
    return each.kind == live->kind && each.name == live->origin;
  });
  if (draft == record.import.assets.end()) return {};
  auto plans =
      ExplainPlans(project, {source, source_id, record.import, *config, choices, requests, set}, *draft);
  if (!plans) return {};
  const auto plan = std::ranges::find(*plans, live->variant, &CookPlan::variant);
  if (plan == plans->end()) return {};
  if (plan->settings == live->job.settings &&
      (!live->cooked.extras || plan->spare_settings == live->spare_settings)) {
    TakeSettled(live->cooked, *plan);
  } else {
    // The last cook ran with other settings, so it does not say what the next will settle.
    plan->spare_settings = {};
  }

  const SourceSettings chosen(*config, project.platform, source, choices);
  const std::string sidecar_path = project.files.SidecarOnDisk(source).Text();
  const StepInfo& cooker = project.steps.CookerFor(live->kind)->info;
  WrittenValues written = WrittenFor(chosen, {live->kind, live->origin}, cooker, sidecar_path);
  if (!live->variant.empty()) {
    for (auto& [name, value] :
         WrittenFor(chosen, {live->kind, SubName(live->origin, live->variant)}, cooker, sidecar_path))
      written[name] = std::move(value);
  }
  std::vector<EffectiveSetting> settings;
  StepExplainer(*plan, written).AddTo(cooker, settings);
  CookPlan import{.settings = SettingsForStep(chosen.ForSource(), importer), .reason = "its path"};
  import.settings.values.insert(from_path.values.begin(), from_path.values.end());
  StepExplainer(import, WrittenFor(chosen, {Kind(), {}}, importer, sidecar_path)).AddTo(importer, settings);
  return settings;
}

}  // namespace galley
