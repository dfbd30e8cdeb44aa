#include "pipeline/graph/unused_settings.h"

#include <fmt/format.h>

#include "base/text.h"
#include "pipeline/config/source_settings.h"
#include "pipeline/registry/naming.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

bool StepTakes(const StepInfo& step, const SettingEntry& entry, const ProjectConfig& config) {
  return ValueForStep(config.SplitOffPlatform(entry.name).second, entry.value, step).has_value();
}

bool CookerTakes(const Kind& kind, const SettingEntry& entry, const ProjectConfig& config,
                 const StepTable& steps) {
  const Registered<Cooker>* cooker = steps.CookerFor(kind);
  return cooker != nullptr && StepTakes(cooker->info, entry, config);
}

}  // namespace

SubAssetRuleUse::SubAssetRuleUse(const WrittenRule& rule, const ProjectConfig& config, const StepTable& steps)
    : rule_(rule), config_(config), steps_(steps) {
  for (const SettingEntry& entry : rule.settings) unused_.push_back(&entry);
}

void SubAssetRuleUse::Add(std::span<const SubAssetGlob> patterns, std::span<const AssetRecord> assets) {
  constexpr std::size_t kMostNamesSeen = 1000;
  for (const AssetRecord& asset : assets) {
    const std::string name = SubName(asset.origin, asset.variant);
    if (name.empty()) continue;
    if (std::ranges::none_of(patterns,
                             [&](const SubAssetGlob& glob) { return glob.Matches(asset.kind, name); })) {
      if (names_seen_.size() < kMostNamesSeen) names_seen_.push_back(asset.kind.Name() + '/' + name);
      continue;
    }
    has_match_ = true;
    std::erase_if(unused_, [&](const SettingEntry* entry) {
      return CookerTakes(asset.kind, *entry, config_, steps_) &&
             MayDifferBySubAsset(config_.SplitOffPlatform(entry->name).second,
                                 steps_.CookerFor(asset.kind)->info);
    });
  }
}

void SubAssetRuleUse::Report(const std::string& file, std::vector<Diagnostic>& diagnostics) const {
  if (!has_match_) {
    const std::string& first = rule_.patterns.front();
    const std::string help =
        names_seen_.empty()
            ? "correct the pattern, or remove the rule"
            : fmt::format(
                  R"(sub-assets are matched as <kind>/<name>, and the nearest is "{}"; `galley list` shows them all)",
                  Nearest(first.substr(first.find('#') + 1), names_seen_));
    diagnostics.push_back(
        {Severity::kWarning, file, rule_.line,
         fmt::format(R"(the rule for "{}" matches nothing)", fmt::join(rule_.patterns, R"(", ")")), help});
    return;
  }
  for (const SettingEntry* entry : unused_) {
    diagnostics.push_back({Severity::kWarning, file, entry->line,
                           fmt::format("{} = {} does not apply to the sub-assets that this rule matches",
                                       entry->name, ToString(entry->value)),
                           "remove it, or if it can only be set for a whole file, set it for the file"});
  }
}

std::vector<WrittenRule> SplitPatternList(const WrittenRule& rule) {
  std::vector<WrittenRule> rules;
  if (rule.patterns.size() < 2) return rules;
  for (const std::string& pattern : rule.patterns)
    rules.push_back({.patterns = {pattern}, .line = rule.line});
  return rules;
}

void WarnOfUnusedSidecarSettings(const SidecarChoices& sidecar, const std::string& sidecar_path,
                                 const ProjectConfig& config, const StepTable& steps,
                                 const StepInfo& importer, std::span<const AssetRecord> assets,
                                 std::vector<Diagnostic>& diagnostics) {
  for (const SettingEntry& entry : sidecar.settings) {
    const auto takes_it = [&](const AssetRecord& asset) {
      return CookerTakes(asset.kind, entry, config, steps);
    };
    if (StepTakes(importer, entry, config) || std::ranges::any_of(assets, takes_it)) continue;
    diagnostics.push_back(
        {Severity::kWarning, sidecar_path, entry.line,
         fmt::format("{} = {} does not apply to this {}", config.SplitOffPlatform(entry.name).second,
                     ToString(entry.value), assets.front().kind.Name()),
         "remove it; `galley info` shows the settings that apply"});
  }
  for (const WrittenRule& rule : sidecar.rules) {
    SubAssetRuleUse use(rule, config, steps);
    use.Add(SubAssetGlobsOf(rule), assets);
    use.Report(sidecar_path, diagnostics);
    if (!use.HasMatch()) continue;
    for (const WrittenRule& alone : SplitPatternList(rule)) {
      SubAssetRuleUse use_alone(alone, config, steps);
      use_alone.Add(SubAssetGlobsOf(alone), assets);
      use_alone.Report(sidecar_path, diagnostics);
    }
  }
}

}  // namespace galley
