// galley.toml, as the pipeline holds it. docs/settings.md is its manual.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "base/project_names.h"
#include "pipeline/config/command_config.h"
#include "pipeline/config/glob_index.h"
#include "pipeline/config/limit_config.h"
#include "pipeline/config/pack_config.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/config/team_config.h"
#include "steps/platform_name.h"
#include "steps/setting_text.h"

namespace galley {

/// The table [platforms.NAME], which defines a platform of the project's own.
struct PlatformConfig : KeyFields {
  std::uint32_t line = Line();
  std::optional<Platform> base =
      Choice<Platform>("base", kRequired, {"desktop", "mobile"},
                       "The platform whose defaults and settings this one starts from.");
};

struct ProjectConfig : LimitConfig {
  /// A pattern such as "hero.glb#animation/Run*", split at its `#`.
  struct SubAssetPattern {
    Glob source;
    SubAssetGlob sub_asset;
  };

  /// A file's name may have a `#` in it too. So each pattern is in `globs` as a whole, and also in
  /// `sub_assets` once for each `#` that it has.
  struct Rule {
    std::vector<Glob> globs;  ///< The table [settings] is a rule with no globs, which covers every source.
    std::vector<SubAssetPattern> sub_assets;
    WrittenRule written;

    static Rule Of(WrittenRule written);

    /// Returns the part after the `#` of each pattern whose part before it matches `source`.
    std::vector<SubAssetGlob> SubAssetGlobsFor(const VirtualPath& source) const;
  };

  struct ImporterChoice {
    std::string importer;
    std::vector<Glob> globs;
    std::uint32_t line = 0;
  };

  AssetId id_namespace;
  std::vector<ImporterChoice> importers;  ///< These take files whatever their extension.
  std::vector<CommandConfig> commands;    ///< The first command that takes a file has it.
  std::vector<Glob> ignore;
  GlobIndex ignore_index;
  std::map<std::string, PlatformConfig, std::less<>> platforms;  ///< The project's own platforms, by name.
  /// "desktop", "mobile", and then the names of the project's own platforms.
  std::vector<std::string> platform_names{kPlatformNames.begin(), kPlatformNames.end()};
  std::vector<Rule> rules;  ///< Later rules win.
  GlobIndex rule_index;     ///< The globs of `rules`, each filed under the index of its rule.
  PackConfig pack;
  TeamConfig team;

  /// The names and values of settings are checked later, against the registered steps.
  static Result<ProjectConfig> Parse(std::string_view text);

  /// Describes every key that the file may have.
  static std::vector<KeySpec> Keys();

  bool Ignores(const VirtualPath& path) const;

  /// Fails if the project has no such platform.
  Status Check(const PlatformName& platform) const;

  /// Returns the built-in platform that `platform` is or starts from. The project must have the platform.
  Platform BaseOf(const PlatformName& platform) const;

  /// Splits a SettingEntry's name into the platform that it is for, which may be empty, and the setting.
  std::pair<std::string_view, std::string_view> SplitOffPlatform(std::string_view name) const;

  /// Returns what this file and a sidecar choose for a source as a whole. See SourceSettings for sub-assets.
  Settings SettingsFor(const VirtualPath& source, const PlatformName& platform,
                       const SidecarChoices& sidecar = {}) const;
};

}  // namespace galley
