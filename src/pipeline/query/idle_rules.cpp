#include "pipeline/query/idle_rules.h"

#include <map>
#include <memory>

#include "pipeline/graph/unused_settings.h"

namespace galley {
namespace {

/// A rule, or one pattern of a rule, that has not been seen to match a whole file.
struct Suspect {
  const ProjectConfig::Rule* rule = nullptr;
  std::unique_ptr<const ProjectConfig::Rule> lone_pattern;  ///< Owns `rule` if that is one pattern of a list.
  std::vector<VirtualPath> sources;                         ///< The files whose sub-assets it may match.
};

/// The suspects of each rule, by its index. The whole rule comes before its patterns.
using Suspects = std::map<std::size_t, std::vector<Suspect>>;

/// A list such as ["*.fbx", "*.glb"] may well have a pattern that matches nothing yet. But one that names a
/// single file is a mistake if it matches nothing, so it is checked by itself.
bool NamesOneFile(std::string_view pattern) {
  const std::string_view path = pattern.substr(0, pattern.find('#'));
  return !path.empty() && !path.ends_with('/') &&
         path.find_first_of(Glob::kWildcards) == std::string_view::npos;
}

Suspects AllSuspects(const ProjectConfig& config) {
  Suspects suspects;
  for (std::size_t index = 0; index < config.rules.size(); ++index) {
    const ProjectConfig::Rule& rule = config.rules[index];
    if (rule.globs.empty()) continue;
    suspects[index].push_back({&rule});
    for (WrittenRule& alone : SplitPatternList(rule.written)) {
      if (!NamesOneFile(alone.patterns.front())) continue;
      Suspect& suspect = suspects[index].emplace_back();
      suspect.lone_pattern = std::make_unique<ProjectConfig::Rule>(ProjectConfig::Rule::Of(std::move(alone)));
      suspect.rule = suspect.lone_pattern.get();
    }
  }
  return suspects;
}

Suspects FindSuspects(const FileTable& files, const ProjectConfig& config) {
  Suspects suspects = AllSuspects(config);
  if (suspects.empty()) return suspects;
  files.ForEach([&](const VirtualPath& path, const FileFacts& facts) {
    if (suspects.empty() || !facts.exists) return;
    for (const std::size_t index : config.rule_index.MayMatch(path)) {
      const auto of_rule = suspects.find(index);
      if (of_rule == suspects.end()) continue;
      std::erase_if(of_rule->second, [&](const Suspect& each) { return AnyMatches(each.rule->globs, path); });
      for (Suspect& suspect : of_rule->second) {
        if (!suspect.rule->SubAssetGlobsFor(path).empty()) suspect.sources.push_back(path);
      }
      if (of_rule->second.empty()) suspects.erase(of_rule);
    }
  });
  return suspects;
}

/// Adds the warnings about one suspect. Returns false if it is known to match nothing.
bool Examine(Project& project, const ProjectConfig& config, Suspect& suspect,
             std::vector<Diagnostic>& warnings) {
  std::sort(suspect.sources.begin(), suspect.sources.end());
  SubAssetRuleUse use(suspect.rule->written, config, project.steps);
  for (const VirtualPath& path : suspect.sources) {
    ProjectLock lock(project.mutex);
    const SourceEntry* entry = project.registry.FindSource(path);
    if (entry == nullptr) continue;
    // Until a source has cooked, nobody knows which sub-assets it has.
    if (entry->stale || entry->failed) return true;
    const SourceRecord record = project.UnlockAndReadRecord(*entry, lock);
    use.Add(suspect.rule->SubAssetGlobsFor(path), record.live.assets);
    if (use.IsAllUsed()) return true;
  }
  use.Report(std::string(kConfigFile), warnings);
  return use.HasMatch();
}

}  // namespace

std::vector<Diagnostic> WarnOfIdleRules(Project& project) {
  ProjectLock lock(project.mutex);
  const std::shared_ptr<const ProjectConfig> config = project.config;
  lock.unlock();
  std::vector<Diagnostic> warnings;
  for (auto& [index, suspects] : FindSuspects(project.files, *config)) {
    for (Suspect& suspect : suspects) {
      // The warning about a whole rule that matches nothing covers its patterns.
      if (!Examine(project, *config, suspect, warnings) && !suspect.lone_pattern) break;
    }
  }
  return warnings;
}

}  // namespace galley
