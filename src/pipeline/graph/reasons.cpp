#include "pipeline/graph/reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "pipeline/registry/naming.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

std::string ValueText(const Settings& settings, const std::string& name) {
  const auto found = settings.values.find(name);
  return found == settings.values.end() ? "unset" : ToString(found->second);
}

void ExplainSettings(const Settings& before, const Settings& now, const std::string& prefix,
                     std::vector<std::string>& reasons) {
  std::set<std::string> names;
  for (const Settings* settings : {&before, &now}) {
    for (const auto& [name, value] : settings->values) names.insert(name);
  }
  const bool other_changed = std::ranges::any_of(now.values, [&](const auto& setting) {
    return ValueText(before, setting.first) != ToString(setting.second);
  });
  for (const std::string& name : names) {
    const std::string was = ValueText(before, name);
    const std::string is = ValueText(now, name);
    // One that no longer applies is a result of the change, not a cause.
    if (was != is && (now.values.contains(name) || !other_changed))
      reasons.push_back(fmt::format("{}the setting {} changed from {} to {}", prefix, name, was, is));
  }
}

void ExplainJob(const JobRecipe& before, const JobRecipe& now, std::string_view role,
                const std::string& prefix, std::vector<std::string>& reasons) {
  const auto add = [&](std::string reason) { reasons.push_back(std::move(reason)); };
  if (before.step.empty() || now.step.empty()) return;
  if (before.step != now.step)
    return add(fmt::format("the {} changed from {} to {}", role, before.step, now.step));
  if (before.version != now.version)
    add(fmt::format("the {} {} changed from version {} to {}", now.step, role, before.version, now.version));
  if (before.libraries != now.libraries)
    add(fmt::format("the {} {} changed from {} to {}", now.step, role, before.libraries, now.libraries));
  ExplainSettings(before.settings, now.settings, prefix, reasons);
}

}  // namespace

std::vector<std::string> ExplainCook(const SourceRecord& before, const SourceRecord& now,
                                     const std::vector<AssetRecord>& planned) {
  if (before.path.empty()) return {"it is new"};
  std::vector<std::string> reasons;
  if (before.content != now.content) reasons.emplace_back("the source changed");
  std::unordered_multimap<std::string_view, Hash> old_answers;
  for (const RecordedRead& read : before.reads) old_answers.emplace(read.path, read.answer);
  for (const RecordedRead& read : now.reads) {
    const auto [first, last] = old_answers.equal_range(read.path);
    if (std::any_of(first, last, [&](const auto& old) { return old.second != read.answer; }))
      reasons.push_back(fmt::format("its input \"{}\" changed", read.path));
  }
  for (const ProductRead& read : now.product_reads) {
    const auto old = std::ranges::lower_bound(before.product_reads, read.id, {}, &ProductRead::id);
    if (old != before.product_reads.end() && old->id == read.id && old->answer != read.answer)
      reasons.push_back("it is made from asset:" + read.id.ToString() + ", which changed");
  }
  const bool same_files = reasons.empty();
  ExplainJob(before.import_job, now.import_job, "importer", "", reasons);

  std::unordered_map<AssetId, const AssetRecord*> old_assets;
  for (const AssetRecord& asset : before.live.assets) old_assets[asset.id] = &asset;
  for (const AssetRecord& asset : planned) {
    const std::string name = SubName(asset.origin, asset.variant);
    if (const auto old = old_assets.find(asset.id); old != old_assets.end()) {
      const AssetRecord& was = *old->second;
      const std::string prefix = name.empty() ? "" : Describe(asset.kind, name) + ": ";
      ExplainJob(was.job, asset.job, "cooker", prefix, reasons);
      if (was.cooked.extras && was.job.settings == asset.job.settings)
        ExplainSettings(was.spare_settings, asset.spare_settings, prefix, reasons);
    } else if (same_files && !asset.variant.empty()) {
      reasons.push_back(fmt::format("another asset asked for it as {}", asset.variant));
    }
  }
  std::set<std::string> given;
  std::erase_if(reasons, [&](const std::string& reason) { return !given.insert(reason).second; });
  return reasons;
}

}  // namespace galley
