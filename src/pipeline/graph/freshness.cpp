#include "pipeline/graph/freshness.h"

#include "pipeline/config/source_settings.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/graph/linker.h"
#include "pipeline/graph/product_reads.h"
#include "pipeline/jobs/reads.h"
#include "pipeline/jobs/tools.h"

namespace galley {
namespace {

bool RanWith(const JobRecipe& job, const StepInfo& step) {
  return job.step == step.name && job.version == step.version && job.libraries == step.libraries;
}

/// A failure counts as resting on every step, since a new version of any may mend it.
bool StepsAreCurrent(Project& project, SourceEntry& entry) {
  if (entry.steps == StepsDigest(project)) return true;
  const SourceRecord record = project.registry.GetRecord(entry);
  if (entry.failed || !RanWith(record.import_job, entry.importer->info)) return false;
  for (const AssetRecord& asset : record.live.assets) {
    const Registered<Cooker>* cooker = project.steps.CookerFor(asset.kind);
    if (cooker == nullptr || !RanWith(asset.job, cooker->info)) return false;
  }
  entry.steps = StepsDigest(project);
  project.registry.MarkChanged(entry);
  return true;
}

std::optional<Tool> ToolOf(const SourceEntry& entry, const Settings& settings) {
  if (entry.importer == nullptr) return std::nullopt;
  return entry.importer->step->GetTool(
      settings.values.empty() ? settings : SettingsForStep(settings, entry.importer->info));
}

}  // namespace

ShortDigest StepsDigest(const Project& project) {
  return ToShortDigest(project.steps.Identity());
}

Hash RecipeDigest(const Project& project, const SourceEntry& entry) {
  project.AssertLocked();
  return RecipeDigest(project, *project.config, entry);
}

Hash RecipeDigest(const Project& project, const ProjectConfig& config, const SourceEntry& entry) {
  const SourceEntry* rival = entry.id.IsNil() ? RivalOf(project, entry) : nullptr;
  const SidecarChoices choices = entry.Choices();
  const SourceSettings chosen(config, project.platform, *entry.path, choices);
  const Settings settings = chosen.ForSource();
  Hash digest = HashOfPacked(
      entry.path->Text(), entry.id, entry.choices, settings, project.quality, config.BaseOf(project.platform),
      entry.importer != nullptr ? std::string_view(entry.importer->info.name) : std::string_view(),
      config.job_limits, config.file_limit,
      rival == nullptr ? std::string_view() : std::string_view(rival->path->Text()));
  if (entry.set != ShortDigest::kNone) digest = HashOfPacked(digest, entry.set);
  if (chosen.HasRulesForSubAssets()) digest = HashOfPacked(digest, chosen.Digest());
  // Whether a sidecar's table for a platform is valid depends on which platforms the project has.
  const auto is_in_table = [](const SettingEntry& each) { return each.name.find('.') != std::string::npos; };
  if (!choices.rules.empty() || std::ranges::any_of(choices.settings, is_in_table))
    digest = HashOfPacked(digest, config.platform_names);
  const std::optional<Tool> tool = ToolOf(entry, settings);
  if (!tool) return digest;
  return HashOfPacked(digest, entry.importer->identity, ToolStamp(*tool),
                      ScriptDigestOf(*entry.importer->step));
}

StateDigest SourceDigest(const Hash& recipe, const Hash& content) {
  const std::array both = {recipe, content};
  return StateDigest{Hash::Of(BytesOf(std::span<const Hash>(both))).Short() | 1U};
}

std::optional<std::string> WhyStale(Project& project, SourceEntry& entry) {
  project.AssertLocked();
  if (!entry.has_record) return "it has not been cooked";
  const Result<Hash> content = project.files.Content(*entry.path);
  if (!content) return "it cannot be read";
  if (entry.inputs != SourceDigest(RecipeDigest(project, entry), *content)) {
    const SourceRecord record = project.registry.GetRecord(entry);
    if (record.content != *content && !record.content.IsZero()) return "the source has changed";
    if (record.path != entry.path->Text()) return "it has moved";
    if (record.import_job.step.empty() && !entry.failed)
      return "the record of its last cook is gone, or is from another version of galley";
    if (entry.inputs == StateDigest::kNone) return "its last cook is incomplete";
    if (record.set != entry.set) return "a file of its set has come or gone";
    const std::optional<Tool> tool =
        ToolOf(entry, project.config->SettingsFor(*entry.path, project.platform, entry.Choices()));
    return tool ? "a setting has changed, or " + tool->name + " has" : "a setting has changed";
  }
  if (!StepsAreCurrent(project, entry)) return "an importer or cooker has changed";
  if (!entry.failed && entry.claimed != entry.id) return "its sidecar lacks its id";
  if (entry.requests != StateDigest::kNone && entry.requests != project.graph.RequestsDigest(*entry.path))
    return "it is used in a new way";
  if (!entry.has_edges) return std::nullopt;

  const SharedRecord shared = project.registry.ShareRecord(entry);
  const SourceRecord& record = *shared;
  if (!entry.has_record) return "its record is damaged";
  if (const RecordedRead* read = FindChangedRead(project.files, *entry.path, record.reads, AsOf::kLastScan)) {
    return '"' + read->path + "\" has changed";
  }
  if (const auto changed = FindChangedProduct(project, record.product_reads))
    return *changed + " has changed";
  if (record.links && LinkSource(project, entry, record, StoredRecords(project)).Digest() != *record.links)
    return "something that it refers to has changed";
  return std::nullopt;
}

}  // namespace galley
