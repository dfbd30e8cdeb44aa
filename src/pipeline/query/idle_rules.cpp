#include "pipeline/query/idle_rules.h"

#include <map>

#include "pipeline/graph/unused_settings.h"

namespace galley {
namespace {

/// For each rule that matches no whole file, by its index, the files whose sub-assets it may match.
using RuleCandidates = std::map<std::size_t, std::vector<VirtualPath>>;

RuleCandidates FindCandidates(const FileTable& files, const ProjectConfig& config) {
  RuleCandidates candidates;
  for (std::size_t index = 0; index < config.rules.size(); ++index) {
    if (!config.rules[index].globs.empty()) candidates[index];
  }
  if (candidates.empty()) return candidates;
  files.ForEach([&](const VirtualPath& path, const FileFacts& facts) {
    if (candidates.empty() || !facts.exists) return;
    for (const std::size_t index : config.rule_index.MayMatch(path)) {
      const auto unmatched = candidates.find(index);
      if (unmatched == candidates.end()) continue;
      const ProjectConfig::Rule& rule = config.rules[index];
      if (AnyMatches(rule.globs, path)) {
        candidates.erase(unmatched);
      } else if (std::ranges::any_of(rule.sub_assets,
                                     [&](const auto& each) { return each.source.Matches(path); })) {
        unmatched->second.push_back(path);
      }
    }
  });
  return candidates;
}

void CheckRule(Project& project, const ProjectConfig& config, const ProjectConfig::Rule& rule,
               std::vector<VirtualPath> sources, std::vector<Diagnostic>& warnings) {
  std::sort(sources.begin(), sources.end());
  SubAssetRuleUse use(rule.written, config, project.steps);
  for (const VirtualPath& path : sources) {
    ProjectLock lock(project.mutex);
    const SourceEntry* entry = project.registry.FindSource(path);
    if (entry == nullptr) continue;
    // Until a source has cooked, nobody knows which sub-assets it has.
    if (entry->stale || entry->failed) return;
    const SourceRecord record = project.UnlockAndReadRecord(*entry, lock);
    std::vector<SubAssetGlob> patterns;
    for (const ProjectConfig::SubAssetPattern& pattern : rule.sub_assets) {
      if (pattern.source.Matches(path)) patterns.push_back(pattern.sub_asset);
    }
    use.Add(patterns, record.live.assets);
    if (use.IsAllUsed()) return;
  }
  use.Report(std::string(kConfigFile), warnings);
}

}  // namespace

std::vector<Diagnostic> WarnOfIdleRules(Project& project) {
  ProjectLock lock(project.mutex);
  const std::shared_ptr<const ProjectConfig> config = project.config;
  lock.unlock();
  std::vector<Diagnostic> warnings;
  for (auto& [index, sources] : FindCandidates(project.files, *config))
    CheckRule(project, *config, config->rules[index], std::move(sources), warnings);
  return warnings;
}

}  // namespace galley
