// Finds the settings and rules that someone wrote and that reach nothing, so that none is ignored in silence.
#pragma once

#include "pipeline/config/step_table.h"
#include "pipeline/registry/records.h"

namespace galley {

/// Collects what a rule's patterns for sub-assets come to, over the sources that they may apply to.
class SubAssetRuleUse {
 public:
  /// The arguments must outlive this object.
  SubAssetRuleUse(const WrittenRule& rule, const ProjectConfig& config, const StepTable& steps);

  /// Notes which of one source's assets the patterns match, and which of the rule's settings those take.
  void Add(std::span<const SubAssetGlob> patterns, std::span<const AssetRecord> assets);

  bool HasMatch() const { return has_match_; }

  /// True once there is nothing to warn of, whatever other sources hold.
  bool IsAllUsed() const { return has_match_ && unused_.empty(); }

  /// Warns if the rule matched nothing, or else of each setting that none of its matches takes.
  void Report(const std::string& file, std::vector<Diagnostic>& diagnostics) const;

 private:
  const WrittenRule& rule_;
  const ProjectConfig& config_;
  const StepTable& steps_;
  bool has_match_ = false;
  std::vector<const SettingEntry*> unused_;
  std::vector<std::string> names_seen_;  ///< Some of the sub-assets that did not match, for a suggestion.
};

/// Returns a rule with no settings for each pattern of `rule`, so that each can be checked by itself. Returns
/// none if the rule has only one pattern.
std::vector<WrittenRule> SplitPatternList(const WrittenRule& rule);

/// A glob in galley.toml may give a setting to files that have no use for it, but in a source's own sidecar
/// that is a mistake. `assets` are all the source's, main one first.
void WarnOfUnusedSidecarSettings(const SidecarChoices& sidecar, const std::string& sidecar_path,
                                 const ProjectConfig& config, const StepTable& steps,
                                 const StepInfo& importer, std::span<const AssetRecord> assets,
                                 std::vector<Diagnostic>& diagnostics);

}  // namespace galley
