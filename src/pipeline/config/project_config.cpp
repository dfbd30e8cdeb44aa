#include "pipeline/config/project_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "pipeline/config/source_settings.h"
#include "pipeline/config/toml_settings.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

constexpr std::int64_t kConfigVersion = 1;

struct IgnoreKey : ConfigFields {
  std::vector<Glob> globs =
      Globs("ignore", Unset{"none"}, "Globs of the files and folders that are not sources.");
};

struct ProjectKeys : TomlFields {
  std::int64_t version = Version(kConfigVersion);
  const toml::node* id_namespace =
      Node("namespace", Unset{"a constant"}, R"({"$ref": "#/definitions/uuid"})",
           "A UUID that keeps the project's new ids apart from another project's.");
  IgnoreKey ignore = Group<IgnoreKey>();
  const toml::table* settings = FreeTable("settings", kSettingsSchema, "Settings for every source.");
  const toml::node* rules = Node("rules", Unset{"none"}, kRulesSchema,
                                 "Settings for the sources or sub-assets that a glob matches.");
  const toml::table* platforms = FreeTable("platforms", R"({"$ref": "#/definitions/platforms"})",
                                           "The project's own platforms, by name.");
  const toml::table* importers =
      FreeTable("importers", R"({"$ref": "#/definitions/importers"})",
                "For each importer that it names, globs of files that the importer takes "
                "whatever their extension.");
  std::vector<CommandConfig> commands =
      Sections<CommandConfig>("commands", "Programs that import or cook files.");
  LimitConfig limits = Section<LimitConfig>("limits", "Bounds on what one source may hold or take.");
  PackConfig pack = Section<PackConfig>("pack", "How `galley pack` writes paks.");
  CacheConfig cache = Section<CacheConfig>("cache", "The team's shared cache.");
  FarmConfig farm = Section<FarmConfig>("farm", "The cluster that `galley cook --farm` uses.");
};

Error ErrorOnLine(std::uint32_t line, std::string message, std::string help = {}) {
  return {ErrorCode::kInvalid, std::move(message), std::move(help), line};
}

Status CheckNamesDiffer(const ProjectKeys& keys) {
  for (auto command = keys.commands.begin(); command != keys.commands.end(); ++command) {
    if (std::ranges::count(keys.commands.begin(), command, command->name, &CommandConfig::name) > 0)
      return ErrorOnLine(command->line, "there is already a command called " + command->name);
  }
  const std::vector<PackGroupConfig>& groups = keys.pack.groups;
  for (auto group = groups.begin(); group != groups.end(); ++group) {
    if (group->name == kMainGroup ||
        std::ranges::count(groups.begin(), group, group->name, &PackGroupConfig::name) > 0)
      return ErrorOnLine(group->line, "there is already a pak group called " + group->name);
  }
  return {};
}

Status ReadImporterChoices(const toml::table& table, ProjectConfig& config) {
  for (const auto& [name, node] : table) {
    GALLEY_ASSIGN(const TextList patterns, TextsAt(table, name.str()));
    for (const std::string& pattern : patterns) {
      if (const Status plain = CheckGlob(pattern); !plain)
        return ErrorAt(node, plain.GetError().message, plain.GetError().help);
    }
    config.importers.push_back(
        {std::string(name.str()), {patterns.begin(), patterns.end()}, node.source().begin.line});
  }
  return {};
}

Result<PlatformConfig> ReadPlatform(std::string_view name, const toml::node& node) {
  if (const Result<PlatformName> spelt = PlatformName::Parse(name); !spelt)
    return ErrorAt(node, spelt.GetError().message, spelt.GetError().help);
  const std::string settings_help =
      fmt::format("settings for it go below a line that says [settings.{}]", name);
  if (ParsePlatform(name))
    return ErrorAt(node, fmt::format("{} is a built-in platform already", name), settings_help);
  if (!node.is_table())
    return ErrorAt(node, fmt::format("a platform must be a table, as in [platforms.{}]", name));
  Result<PlatformConfig> platform = ReadKeys<PlatformConfig>(*node.as_table());
  if (!platform && platform.GetError().help.empty())
    return ErrorOnLine(platform.GetError().line, platform.GetError().message, settings_help);
  if (platform && !platform->base)
    return ErrorAt(node, fmt::format("the platform {} has no base", name),
                   R"(add base = "desktop" or base = "mobile")");
  return platform;
}

Status ReadRules(const ProjectKeys& keys, ProjectConfig& config) {
  GALLEY_ASSIGN(auto for_all, SettingsIn(*keys.settings));
  if (!for_all.empty()) config.rules.push_back(ProjectConfig::Rule::Of({.settings = std::move(for_all)}));
  GALLEY_ASSIGN(std::vector<WrittenRule> rules, RulesIn(keys.rules, "ui/**"));
  for (WrittenRule& rule : rules) config.rules.push_back(ProjectConfig::Rule::Of(std::move(rule)));
  for (std::size_t index = 0; index < config.rules.size(); ++index) {
    config.rule_index.Add(index, config.rules[index].globs);
    for (const ProjectConfig::SubAssetPattern& pattern : config.rules[index].sub_assets)
      config.rule_index.Add(index, {&pattern.source, 1});
  }
  return {};
}

}  // namespace

ProjectConfig::Rule ProjectConfig::Rule::Of(WrittenRule written) {
  Rule rule{.globs = {written.patterns.begin(), written.patterns.end()}};
  for (const std::string_view pattern : written.patterns) {
    for (std::size_t mark = pattern.find('#'); mark != std::string_view::npos;
         mark = pattern.find('#', mark + 1)) {
      rule.sub_assets.push_back({Glob(mark > 0 ? pattern.substr(0, mark) : Glob::kAnyFolders),
                                 SubAssetGlob(pattern.substr(mark + 1))});
    }
  }
  rule.written = std::move(written);
  return rule;
}

std::vector<SubAssetGlob> ProjectConfig::Rule::SubAssetGlobsFor(const VirtualPath& source) const {
  std::vector<SubAssetGlob> found;
  for (const SubAssetPattern& pattern : sub_assets) {
    if (pattern.source.Matches(source)) found.push_back(pattern.sub_asset);
  }
  return found;
}

Result<ProjectConfig> ProjectConfig::Parse(std::string_view text) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kConfigVersion));
  GALLEY_ASSIGN(ProjectKeys keys, ReadKeys<ProjectKeys>(root));
  GALLEY_TRY(CheckNamesDiffer(keys));
  ProjectConfig config{keys.limits};
  GALLEY_ASSIGN(const auto id_namespace, IdAt(root, "namespace"));
  config.id_namespace = id_namespace.value_or(AssetId{});
  config.ignore = std::move(keys.ignore.globs);
  config.commands = std::move(keys.commands);
  config.pack = std::move(keys.pack);
  config.team = {std::move(keys.cache), std::move(keys.farm)};
  GALLEY_TRY(ReadImporterChoices(*keys.importers, config));
  for (const auto& [name, node] : *keys.platforms) {
    GALLEY_ASSIGN(config.platforms[std::string(name.str())], ReadPlatform(name.str(), node));
  }
  for (const auto& [name, platform] : config.platforms) config.platform_names.push_back(name);
  GALLEY_TRY(ReadRules(keys, config));
  for (std::size_t index = 0; index < config.ignore.size(); ++index)
    config.ignore_index.Add(index, {&config.ignore[index], 1});
  return config;
}

std::vector<KeySpec> ProjectConfig::Keys() {
  return KeysOf<ProjectKeys>();
}

bool ProjectConfig::Ignores(const VirtualPath& path) const {
  // This is asked for every file of every scan, and trying a few globs is quicker than looking them up.
  constexpr std::size_t kMostGlobsTriedInTurn = 8;
  if (ignore.size() <= kMostGlobsTriedInTurn) return AnyMatches(ignore, path);
  return std::ranges::any_of(ignore_index.MayMatch(path),
                             [&](std::size_t number) { return ignore[number].Matches(path); });
}

Status ProjectConfig::Check(const PlatformName& platform) const {
  if (std::ranges::count(platform_names, platform.Text()) > 0) return {};
  return NotFound(
      fmt::format(R"(there is no platform "{}"; did you mean "{}"?)", platform.Text(),
                  Nearest(platform.Text(), platform_names)),
      fmt::format(
          R"(the platforms are {}. To add one, write [platforms.{}] and base = "desktop" in galley.toml)",
          fmt::join(platform_names, ", "), platform.Text()));
}

Platform ProjectConfig::BaseOf(const PlatformName& platform) const {
  if (const std::optional<Platform> builtin = ParsePlatform(platform.Text())) return *builtin;
  const auto own = platforms.find(platform.Text());
  assert(own != platforms.end() && "the project has no such platform");
  return own->second.base.value();
}

std::pair<std::string_view, std::string_view> ProjectConfig::SplitOffPlatform(std::string_view name) const {
  const std::size_t dot = name.find('.');
  const std::string_view table = name.substr(0, dot);
  if (dot == std::string_view::npos || !(ParsePlatform(table) || platforms.contains(table)))
    return {{}, name};
  return {table, name.substr(dot + 1)};
}

Settings ProjectConfig::SettingsFor(const VirtualPath& source, const PlatformName& platform,
                                    const SidecarChoices& sidecar) const {
  return SourceSettings(*this, platform, source, sidecar).ForSource();
}

}  // namespace galley
