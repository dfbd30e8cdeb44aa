// Works out which of the settings in galley.toml and in a sidecar apply to a source and its sub-assets.
//
// Settings come in layers, and a later layer wins: [settings] in galley.toml, each of its rules that matches,
// [settings] in the sidecar, and each of the sidecar's rules that matches. Within one layer, a value for the
// platform wins over one for its base, and that wins over one for all platforms.
#pragma once

#include <functional>
#include <optional>

#include "galley/job.h"
#include "pipeline/config/project_config.h"

namespace galley {

/// Names one asset of a source. The name is empty for the main asset.
struct AssetInSource {
  const Kind& kind;
  std::string_view name;
};

/// A value that someone wrote, and where.
struct ChosenSetting {
  std::string_view name;  ///< The setting's name, without any platform before it.
  const SettingEntry& entry;
  bool is_from_sidecar = false;
};

/// It points into its arguments, which must outlive it.
class SourceSettings {
 public:
  using Visitor = std::function<void(const ChosenSetting&)>;

  SourceSettings(const ProjectConfig& config, const PlatformName& platform, const VirtualPath& source,
                 const SidecarChoices& sidecar);

  /// Returns all that is chosen for the source as a whole.
  Settings ForSource() const;

  /// Returns the settings that `step` takes for one asset.
  Settings ForAsset(AssetInSource asset, const StepInfo& step) const;

  /// Returns only what the rules choose that name `variant` and do not also name `origin`, the asset that it
  /// is a variant of.
  Settings OnlyForVariant(AssetInSource variant, std::string_view origin, const StepInfo& step) const;

  /// Calls `visit` for each value that applies when `step` runs for the asset, the winning one for each
  /// setting last.
  void ForEachChosen(AssetInSource asset, const StepInfo& step, const Visitor& visit) const;

  bool HasRulesForSubAssets() const;

  /// Returns a hash of every layer, which changes whenever the settings of any of the source's assets could.
  Hash Digest() const;

 private:
  struct Layer {
    const std::vector<SettingEntry>& entries;
    std::vector<SubAssetGlob> sub_assets;  ///< With none, the layer covers the whole source.
    bool is_from_sidecar = false;

    bool Covers(AssetInSource asset) const;
  };

  /// Selects the layers that cover `asset` and do not also cover `unless`.
  struct Selection {
    AssetInSource asset;
    const StepInfo* step =
        nullptr;  ///< It may be null for the main asset, which no rule for sub-assets covers.
    std::optional<AssetInSource> unless;
  };

  void ForEachIn(const Layer& layer, const Visitor& visit) const;
  void ForEachSelected(const Selection& selection, const Visitor& visit) const;

  /// Returns the winning value of each setting in the selected layers.
  Settings Gather(const Selection& selection) const;

  const ProjectConfig& config_;
  const PlatformName& platform_;
  std::vector<Layer> layers_;
};

/// Returns the patterns of a sidecar's rule. They name sub-assets of its own source, with or without a `#`.
std::vector<SubAssetGlob> SubAssetGlobsOf(const WrittenRule& rule);

}  // namespace galley
