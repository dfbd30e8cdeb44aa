#include "pipeline/config/source_settings.h"

#include <algorithm>

#include "pipeline/config/setting_check.h"
#include "steps/setting_text.h"

namespace galley {

SourceSettings::SourceSettings(const ProjectConfig& config, const PlatformName& platform,
                               const VirtualPath& source, const SidecarChoices& sidecar)
    : config_(config), platform_(platform) {
  for (const std::size_t index : config.rule_index.MayMatch(source)) {
    const ProjectConfig::Rule& rule = config.rules[index];
    Layer layer{rule.written.settings};
    if (!rule.globs.empty() && !AnyMatches(rule.globs, source)) {
      layer.sub_assets = rule.SubAssetGlobsFor(source);
      if (layer.sub_assets.empty()) continue;
    }
    layers_.push_back(std::move(layer));
  }
  if (!sidecar.settings.empty()) layers_.push_back({sidecar.settings, {}, true});
  for (const WrittenRule& rule : sidecar.rules)
    layers_.push_back({rule.settings, SubAssetGlobsOf(rule), true});
}

bool SourceSettings::Layer::Covers(AssetInSource asset) const {
  const auto names_it = [&](const SubAssetGlob& glob) { return glob.Matches(asset.kind, asset.name); };
  return sub_assets.empty() || (!asset.name.empty() && std::ranges::any_of(sub_assets, names_it));
}

void SourceSettings::ForEachIn(const Layer& layer, const Visitor& visit) const {
  const auto visit_those_for = [&](std::string_view wanted) {
    for (const SettingEntry& entry : layer.entries) {
      const auto [platform, name] = config_.SplitOffPlatform(entry.name);
      if (platform == wanted) visit({name, entry, layer.is_from_sidecar});
    }
  };
  const std::string_view base = ToString(config_.BaseOf(platform_));
  visit_those_for({});
  visit_those_for(base);
  if (platform_.Text() != base) visit_those_for(platform_.Text());
}

void SourceSettings::ForEachSelected(const Selection& selection, const Visitor& visit) const {
  for (const Layer& layer : layers_) {
    if (!layer.Covers(selection.asset) || (selection.unless && layer.Covers(*selection.unless))) continue;
    ForEachIn(layer, [&](const ChosenSetting& chosen) {
      if (layer.sub_assets.empty() || MayDifferBySubAsset(chosen.name, *selection.step)) visit(chosen);
    });
  }
}

Settings SourceSettings::Gather(const Selection& selection) const {
  Settings settings;
  ForEachSelected(selection,
                  [&](const ChosenSetting& chosen) { settings.Set(chosen.name, chosen.entry.value); });
  return settings;
}

void SourceSettings::ForEachChosen(AssetInSource asset, const StepInfo& step, const Visitor& visit) const {
  ForEachSelected({asset, &step}, visit);
}

Settings SourceSettings::ForSource() const {
  return Gather({.asset = {Kind(), {}}});
}

Settings SourceSettings::ForAsset(AssetInSource asset, const StepInfo& step) const {
  return SettingsForStep(Gather({asset, &step}), step);
}

Settings SourceSettings::OnlyForVariant(AssetInSource variant, std::string_view origin,
                                        const StepInfo& step) const {
  return SettingsForStep(Gather({variant, &step, AssetInSource{variant.kind, origin}}), step);
}

bool SourceSettings::HasRulesForSubAssets() const {
  return std::ranges::any_of(layers_, [](const Layer& layer) { return !layer.sub_assets.empty(); });
}

Hash SourceSettings::Digest() const {
  Packer packer;
  for (const Layer& layer : layers_) {
    packer(layer.sub_assets.size());
    for (const SubAssetGlob& glob : layer.sub_assets) packer(glob.Text());
    ForEachIn(layer, [&](const ChosenSetting& chosen) { packer(chosen.name, chosen.entry.value); });
  }
  return Hash::Of(packer.Writer().Take());
}

std::vector<SubAssetGlob> SubAssetGlobsOf(const WrittenRule& rule) {
  std::vector<SubAssetGlob> globs;
  globs.reserve(rule.patterns.size());
  for (const std::string_view pattern : rule.patterns)
    globs.emplace_back(pattern.substr(pattern.starts_with('#') ? 1 : 0));
  return globs;
}

}  // namespace galley
