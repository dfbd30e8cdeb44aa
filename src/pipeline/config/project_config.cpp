#include "pipeline/config/project_config.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/config/toml_settings.h"

namespace galley {
namespace {

constexpr std::int64_t kConfigVersion = 1;

bool AnyMatches(const std::vector<Glob>& globs, const VirtualPath& path) {
  return std::any_of(globs.begin(), globs.end(), [&](const Glob& glob) { return glob.Matches(path); });
}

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

Status ReadLimits(const toml::table& root, ProjectConfig& config) {
  GALLEY_ASSIGN(const toml::table* limits, TableAt(root, "limits"));
  GALLEY_TRY(CheckKeys(*limits, {"worker_seconds", "worker_memory_mib", "store_mib"}));
  GALLEY_ASSIGN(const auto seconds, CountAt(*limits, "worker_seconds"));
  GALLEY_ASSIGN(const auto memory, CountAt(*limits, "worker_memory_mib"));
  GALLEY_ASSIGN(const auto store, CountAt(*limits, "store_mib"));
  if (seconds) config.worker_limits.time = std::chrono::seconds(*seconds);
  if (memory) config.worker_limits.memory = Mebibytes(*memory);
  if (store) config.store_limit = Mebibytes(*store);
  return {};
}

}  // namespace

Result<ProjectConfig> ProjectConfig::Parse(std::string_view text) {
  GALLEY_ASSIGN(const toml::table root, ParseToml(text, kConfigVersion));
  GALLEY_TRY(CheckKeys(root, {"version", "namespace", "ignore", "settings", "rules", "limits"}));
  ProjectConfig config;
  GALLEY_ASSIGN(const auto id_namespace, IdAt(root, "namespace"));
  config.id_namespace = id_namespace.value_or(AssetId{});
  GALLEY_ASSIGN(config.ignore, GlobsAt(root, "ignore"));
  GALLEY_TRY(ReadRules(root, config));
  GALLEY_TRY(ReadLimits(root, config));
  return config;
}

bool ProjectConfig::Ignores(const VirtualPath& path) const {
  return AnyMatches(ignore, path);
}

Settings ProjectConfig::SettingsFor(const VirtualPath& source, Platform platform) const {
  Settings settings;
  for (const Rule& rule : rules) {
    if (rule.globs.empty() || AnyMatches(rule.globs, source)) ApplyEntries(rule.settings, platform, settings);
  }
  return settings;
}

}  // namespace galley
