#include "pipeline/config/project_config.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/config/toml_config.h"
#include "pipeline/config/toml_settings.h"

namespace galley {
namespace {

constexpr std::int64_t kConfigVersion = 1;

bool AnyMatches(const std::vector<Glob>& globs, const VirtualPath& path) {
  return std::any_of(globs.begin(), globs.end(), [&](const Glob& glob) { return glob.Matches(path); });
}

Status ReadRules(const toml::table& root, ProjectConfig& config) {
  GALLEY_ASSIGN(const toml::table* for_all, TableAt(root, "settings"));
  GALLEY_ASSIGN(auto defaults, SettingsIn(*for_all));
  if (!defaults.empty()) config.rules.push_back({{}, std::move(defaults)});

  const toml::node* rules = root.get("rules");
  if (rules == nullptr) return {};
  if (!rules->is_array_of_tables())
    return ErrorAt(*rules, "each rule must start with a line that says [[rules]]");
  for (const toml::node& node : *rules->as_array()) {
    ProjectConfig::Rule& rule = config.rules.emplace_back();
    GALLEY_ASSIGN(rule.globs, GlobsAt(*node.as_table(), "match"));
    if (rule.globs.empty())
      return ErrorAt(node, "this rule matches nothing", R"(add a line such as match = "ui/**")");
    GALLEY_ASSIGN(rule.settings, SettingsIn(*node.as_table(), "match"));
  }
  return {};
}

Status ReadSeconds(const toml::table& table, std::string_view key, std::chrono::seconds& out) {
  GALLEY_ASSIGN(const auto seconds, CountAt(table, key));
  if (seconds) out = std::chrono::seconds(*seconds);
  return {};
}

Status ReadMebibytes(const toml::table& table, std::string_view key, ByteSize& out) {
  GALLEY_ASSIGN(const auto count, CountAt(table, key));
  if (count) out = Mebibytes(*count);
  return {};
}

Status ReadLimits(const toml::table& root, ProjectConfig& config) {
  GALLEY_ASSIGN(const toml::table* limits, TableAt(root, "limits"));
  std::vector<std::string> keys(kOtherLimitKeys.begin(), kOtherLimitKeys.end());
  for (const LimitSpec& spec : kLimitSpecs) {
    keys.emplace_back(spec.key);
    GALLEY_ASSIGN(const auto value, CountAt(*limits, spec.key, spec.least, spec.most));
    if (value) config.job_limits.inputs.Set(spec.limit, static_cast<std::uint32_t>(*value));
  }
  GALLEY_TRY(CheckKeys(*limits, keys));
  GALLEY_TRY(ReadMebibytes(*limits, "file_mib", config.file_limit));
  GALLEY_TRY(ReadSeconds(*limits, "job_seconds", config.job_limits.job_time));
  GALLEY_TRY(ReadSeconds(*limits, "worker_seconds", config.job_limits.worker_time));
  GALLEY_TRY(ReadMebibytes(*limits, "worker_memory_mib", config.job_limits.worker_memory));
  GALLEY_TRY(ReadMebibytes(*limits, "store_mib", config.store_limit));
  return ReadMebibytes(*limits, "zip_mib", config.zip_limit);
}

Status ReadTeam(const toml::table& root, TeamConfig& team) {
  GALLEY_ASSIGN(const toml::table* cache, TableAt(root, "cache"));
  GALLEY_ASSIGN(const toml::table* farm, TableAt(root, "farm"));
  GALLEY_TRY(CheckKeys(*cache, {"url", "mode", "timeout_seconds"}));
  GALLEY_TRY(CheckKeys(*farm, {"job", "workers", "queue_seconds", "batch_seconds"}));
  GALLEY_ASSIGN(const auto url, TextAt(*cache, "url"));
  GALLEY_ASSIGN(const auto mode, TextAt(*cache, "mode"));
  GALLEY_ASSIGN(const auto job, TextAt(*farm, "job"));
  GALLEY_ASSIGN(const auto workers, CountAt(*farm, "workers"));
  team.cache_url = url.value_or("");
  team.cache_mode = mode.value_or("");
  team.farm_job = job.value_or(team.farm_job);
  team.farm_workers = static_cast<std::uint32_t>(workers.value_or(0));
  GALLEY_TRY(ReadSeconds(*cache, "timeout_seconds", team.cache_timeout));
  GALLEY_TRY(ReadSeconds(*farm, "queue_seconds", team.farm_queue_time));
  return ReadSeconds(*farm, "batch_seconds", team.farm_batch_time);
}

Status ReadCompression(const toml::table& table, PackConfig::Group& group) {
  constexpr std::array<std::string_view, 3> kCodecs = {"raw", "zstd", "lz4"};
  constexpr std::uint64_t kHighestLevel = 19;
  GALLEY_ASSIGN(const auto codec, TextAt(table, "compression"));
  GALLEY_ASSIGN(const auto level, CountAt(table, "level"));
  if (codec) {
    const auto* found = std::ranges::find(kCodecs, *codec);
    if (found == kCodecs.end())
      return ErrorAt(*table.get("compression"), "compression cannot be \"" + *codec + '"',
                     R"(it takes "zstd", "lz4", "raw")");
    group.codec = static_cast<PakCodec>(found - kCodecs.begin());
  }
  if (level > kHighestLevel) return ErrorAt(*table.get("level"), "level goes from 1 to 19");
  if (level) group.level = static_cast<int>(*level);
  return {};
}

Status ReadPakGroup(const toml::table& table, PackConfig& pack) {
  GALLEY_TRY(CheckKeys(table, {"name", "match", "compression", "level"}));
  PackConfig::Group group = pack.groups.front();
  GALLEY_ASSIGN(const auto name, TextAt(table, "name"));
  group.name = name.value_or("");
  if (!IsValidGroupName(group.name))
    return ErrorAt(table, "a pak group needs a name of up to 32 of a-z, 0-9, _ and -");
  if (std::ranges::count(pack.groups, group.name, &PackConfig::Group::name) > 0)
    return ErrorAt(table, "there is already a pak group called " + group.name);
  GALLEY_ASSIGN(group.globs, GlobsAt(table, "match"));
  if (group.globs.empty())
    return ErrorAt(table, "this group matches nothing", R"(add a line such as match = "dlc/**")");
  GALLEY_TRY(ReadCompression(table, group));
  pack.groups.push_back(std::move(group));
  return {};
}

Status ReadPack(const toml::table& root, PackConfig& pack) {
  GALLEY_ASSIGN(const toml::table* table, TableAt(root, "pack"));
  GALLEY_TRY(
      CheckKeys(*table, {"compression", "level", "max_size_mib", "keep", "may_move_to_main", "groups"}));
  GALLEY_TRY(ReadCompression(*table, pack.groups.front()));
  GALLEY_ASSIGN(pack.keep, GlobsAt(*table, "keep"));
  GALLEY_ASSIGN(pack.may_move_to_main, GlobsAt(*table, "may_move_to_main"));
  GALLEY_ASSIGN(const auto cap, CountAt(*table, "max_size_mib"));
  if (cap) pack.size_cap = Mebibytes(*cap);
  const toml::node* groups = table->get("groups");
  if (groups == nullptr) return {};
  if (!groups->is_array_of_tables())
    return ErrorAt(*groups, "each group must start with a line that says [[pack.groups]]");
  for (const toml::node& node : *groups->as_array()) GALLEY_TRY(ReadPakGroup(*node.as_table(), pack));
  return {};
}

}  // namespace

Result<std::vector<Glob>> GlobsAt(const toml::table& table, std::string_view key) {
  GALLEY_ASSIGN(const auto patterns, TextsAt(table, key));
  std::vector<Glob> globs;
  for (const std::string& pattern : patterns) {
    const bool has_alternatives = pattern.find(',', pattern.find('{')) != std::string::npos;
    if (pattern.starts_with('!') || has_alternatives) {
      return ErrorAt(*table.get(key),
                     "a glob has only *, ? and **, so \"" + pattern + "\" would not match as meant",
                     "list each pattern on its own, and write ? for a literal ! or {");
    }
    globs.emplace_back(pattern);
  }
  return globs;
}

Result<ProjectConfig> ProjectConfig::Parse(std::string_view text) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kConfigVersion));
  GALLEY_TRY(CheckKeys(root, {"version", "namespace", "ignore", "importers", "commands", "settings", "rules",
                              "limits", "pack", "cache", "farm"}));
  ProjectConfig config;
  GALLEY_ASSIGN(const auto id_namespace, IdAt(root, "namespace"));
  config.id_namespace = id_namespace.value_or(AssetId{});
  GALLEY_ASSIGN(config.ignore, GlobsAt(root, "ignore"));
  GALLEY_ASSIGN(const toml::table* importers, TableAt(root, "importers"));
  for (const auto& [name, node] : *importers) {
    GALLEY_ASSIGN(std::vector<Glob> globs, GlobsAt(*importers, name.str()));
    config.importers.push_back({std::string(name.str()), std::move(globs), node.source().begin.line});
  }
  GALLEY_ASSIGN(config.commands, CommandsIn(root));
  GALLEY_TRY(ReadRules(root, config));
  GALLEY_TRY(ReadLimits(root, config));
  GALLEY_TRY(ReadPack(root, config.pack));
  GALLEY_TRY(ReadTeam(root, config.team));
  for (std::size_t number = 0; number < config.ignore.size(); ++number)
    config.ignore_index.Add(number, {&config.ignore[number], 1});
  for (std::size_t number = 0; number < config.rules.size(); ++number)
    config.rule_index.Add(number, config.rules[number].globs);
  return config;
}

Error JobLimits::PastWorkerTime(std::string_view subject) const {
  return PastLimit(std::string(subject) + " took too long", "worker_seconds",
                   static_cast<std::uint64_t>(worker_time.count()), "simplify the file");
}

bool ProjectConfig::Ignores(const VirtualPath& path) const {
  // This is asked for every file of every scan, and trying a few globs is quicker than looking them up.
  constexpr std::size_t kMostGlobsTriedInTurn = 8;
  if (ignore.size() <= kMostGlobsTriedInTurn) return AnyMatches(ignore, path);
  return std::ranges::any_of(ignore_index.MayMatch(path),
                             [&](std::size_t number) { return ignore[number].Matches(path); });
}

Settings ProjectConfig::SettingsFor(const VirtualPath& source, Platform platform) const {
  Settings settings;
  for (const std::size_t number : rule_index.MayMatch(source)) {
    const Rule& rule = rules[number];
    if (rule.globs.empty() || AnyMatches(rule.globs, source)) ApplyEntries(rule.settings, platform, settings);
  }
  return settings;
}

}  // namespace galley
