#include "pipeline/schedule/conclusion.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/graph/id_clashes.h"
#include "pipeline/graph/reasons.h"
#include "pipeline/registry/naming.h"
#include "pipeline/registry/sidecar_writer.h"
#include "steps/setting_text.h"

namespace galley {
namespace {

Status WriteBuiltins(const ConclusionServices& services, const std::vector<BuiltinAsset>& builtins,
                     ManifestChanges& changes) {
  for (const BuiltinAsset& builtin : builtins) {
    const Bytes& cooked = builtin.placeholder.cooked;
    const Hash output = Hash::Of(cooked);
    GALLEY_TRY(services.store.PutBlob(output, cooked));
    GALLEY_TRY(services.project.cooked_files.Put(output, cooked));
    const std::string name = "builtin:" + builtin.placeholder.name;
    changes.emplace_back(OwnedAsset({.id = builtin.id,
                                     .name = name,
                                     .kind = builtin.kind.Name(),
                                     .output = output,
                                     .size = {cooked.size()},
                                     .standing = Standing::kRetained}));
  }
  return {};
}

Status KeepId(const ConclusionServices& services, SourceEntry& entry) {
  const Sidecars sidecars = services.project.sidecars;
  if (entry.claimed == entry.id || sidecars == Sidecars::kLeftAlone) return {};
  if (sidecars == Sidecars::kWritten) return WriteSidecar(services.project, entry);
  return Error{ErrorCode::kSystem, "has no sidecar with its id, and --frozen forbids writing one",
               "cook without --frozen, then commit " + OwnSidecarPath(services.project, entry).Text()};
}

LiveVersion LiveVersionOf(const Attempt& attempt, const SourceLinks& links) {
  LiveVersion live{
      attempt.choices.name, {}, attempt.record.content, attempt.record.import_job.version, attempt.assets};
  for (const std::string& alias : attempt.choices.aliases) live.aliases.push_back(AssetName::Of(alias));
  ApplyLinks(links, attempt.record.import, live.assets);
  const Hash sources =
      HashOfPacked(attempt.record.content, attempt.record.reads, attempt.record.import_job.settings,
                   BytesOf(attempt.record.product_reads));
  for (AssetRecord& asset : live.assets)
    asset.inputs = InputsDigest{HashOfPacked(sources, asset.job.settings).Short()};
  return live;
}

/// A glob may give a setting to files that have no use for it. In a file's own sidecar, that is a mistake.
void WarnOfUnusedSettings(const Project& project, const SourceEntry& entry, const Attempt& attempt,
                          std::vector<Diagnostic>& diagnostics) {
  for (const SettingEntry& setting : attempt.choices.settings) {
    const auto takes = [&](const StepInfo& step) {
      return !SettingsForStep({{{setting.name, setting.value}}}, step).values.empty();
    };
    if (takes(entry.importer->info) || std::ranges::any_of(attempt.assets, [&](const AssetRecord& asset) {
          return takes(project.steps.CookerFor(asset.kind)->info);
        }))
      continue;
    diagnostics.push_back({Severity::kWarning, OwnSidecarPath(project, entry).Text(), setting.line,
                           setting.name + " = " + ToString(setting.value) + " does not apply to this " +
                               attempt.assets.front().kind.Name(),
                           "remove it; `galley info` shows the settings that apply"});
  }
}

std::vector<Diagnostic> GatherDiagnostics(const Attempt& attempt, const std::vector<Diagnostic>& late) {
  // Cooks fail in whatever order they end.
  std::vector<Diagnostic> all = attempt.errors;
  std::sort(all.begin(), all.end(),
            [](const Diagnostic& a, const Diagnostic& b) { return a.message < b.message; });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  all.insert(all.end(), late.begin(), late.end());
  if (!attempt.record.import_job.key.IsZero())
    all.insert(all.end(), attempt.record.import.diagnostics.begin(), attempt.record.import.diagnostics.end());
  std::unordered_set<Hash> given;
  for (const Diagnostic& diagnostic : all) given.insert(HashOfPacked(diagnostic));
  for (const AssetRecord& asset : attempt.assets) {
    for (Diagnostic diagnostic : asset.cooked.diagnostics) {
      const bool is_note = diagnostic.severity == Severity::kNote;
      if (!is_note && !asset.origin.empty())
        diagnostic.message.insert(0, Describe(asset.kind, asset.origin) + ": ");
      if (is_note || given.insert(HashOfPacked(diagnostic)).second) all.push_back(std::move(diagnostic));
    }
  }
  for (Diagnostic& diagnostic : all) {
    if (diagnostic.path.empty()) diagnostic.path = attempt.record.path;
  }
  return all;
}

CookHistory HistoryOf(const Work& work, bool had_failed) {
  const Attempt& attempt = *work.attempt;
  std::vector<std::string> reasons = ExplainCook(attempt.before, attempt.record, attempt.assets);
  if (work.forced) reasons.emplace_back("someone asked for it");
  if (reasons.empty())
    reasons.emplace_back(had_failed ? "it had failed, and was tried again"
                                    : "a cooked file was missing or damaged");
  return {std::move(reasons), std::chrono::floor<std::chrono::seconds>(Now()), work.job_time,
          work.effort == ResultOrigin::kStore};
}

ImportEvent EventOf(const Project& project, const Work& work, const Conclusion& conclusion) {
  constexpr std::array kOutcomes = {ImportOutcome::kUnchanged, ImportOutcome::kFromCache,
                                    ImportOutcome::kCooked};
  ImportEvent event{.path = work.path.Text(),
                    .id = work.attempt->id,
                    .outcome = conclusion.failed ? ImportOutcome::kFailed
                                                 : kOutcomes[static_cast<std::size_t>(work.effort)],
                    .diagnostics = conclusion.record.diagnostics,
                    .cook_jobs = work.cook_jobs,
                    .source_size = project.files.Facts(work.path).size,
                    .job_time = work.job_time};
  if (work.attempt->before.path != event.path) event.moved_from = work.attempt->before.path;
  for (const AssetRecord& asset : conclusion.record.live.assets) event.cooked_size += asset.cooked.size;
  return event;
}

/// All of a record that can matter to a source which refers to it.
Bytes Interface(const SourceRecord& record) {
  Packer packer;
  packer(record.links);
  for (const AssetRecord& asset : record.live.assets)
    packer(asset.id, asset.kind, asset.origin, asset.serves);
  for (const AssetDraft& draft : record.import.assets) packer(draft.kind, draft.name, draft.references);
  return packer.Writer().Take();
}

/// All of a live version that the manifest shows.
Bytes Shown(const LiveVersion& live) {
  Packer packer;
  packer(live.name, live.aliases, live.content, live.importer_version);
  for (const AssetRecord& asset : live.assets)
    packer(asset.id, asset.origin, asset.cooked.output, asset.cooked.slices, asset.dependencies,
           asset.on_demand_count, asset.inputs);
  return packer.Writer().Take();
}

/// Returns the topics of the products that other sources read, and that the conclusion changes.
std::vector<Topic> ChangedProducts(Project& project, SourceEntry& entry, const Conclusion& conclusion) {
  const SharedRecord stored = project.registry.ShareRecord(entry);
  // An asset that is the same before and after cancels itself out.
  std::map<AssetId, Hash> unmatched;
  for (const LiveVersion* version : {&stored->live, &conclusion.record.live}) {
    for (const AssetRecord& asset : version->assets) {
      if (!project.graph.HasFollowers(ProductTopic(asset.id))) continue;
      const Hash answer = ProductAnswer(asset);
      const auto [first, is_new] = unmatched.emplace(asset.id, answer);
      if (!is_new && first->second == answer && entry.failed == conclusion.failed) unmatched.erase(first);
    }
  }
  std::vector<Topic> topics;
  topics.reserve(unmatched.size());
  for (const auto& [id, answer] : unmatched) topics.push_back(ProductTopic(id));
  return topics;
}

}  // namespace

Conclusion Conclude(const ConclusionServices& services, SourceEntry& entry, const Work& work,
                    const RecordLookup& lookup) {
  const Attempt& attempt = *work.attempt;
  Conclusion conclusion{attempt.record, !attempt.errors.empty(), attempt.machine_failed};
  conclusion.recipe = attempt.recipe;
  std::vector<Diagnostic> late;
  if (!conclusion.failed) {
    // A source with no assets could not link before its cooks, so it must not seem to now.
    const SourceLinks links = LinkSource(services.project, entry, attempt.record,
                                         attempt.assets.empty() ? StoredRecords(services.project) : lookup);
    conclusion.record.links = links.Digest();
    late = links.diagnostics;
    if (!attempt.assets.empty()) WarnOfUnusedSettings(services.project, entry, attempt, late);
    Status written =
        links.HasError() ? Status() : WriteBuiltins(services, links.builtins, conclusion.builtins);
    // Writing the id moves the sidecar's lines. That leaves nothing stale, unless a warning names one.
    const bool follows_lines = entry.claimed != entry.id && !entry.choices.empty() && late.empty() &&
                               RecipeDigest(services.project, entry) == attempt.recipe;
    if (entry.HasClashingClaim()) conclusion.new_id_note = NewIdNote(services.project, entry);
    conclusion.replaced_id = entry.claimed;
    if (!links.HasError() && written) written = KeepId(services, entry);
    if (entry.HasClashingClaim()) conclusion.new_id_note.reset();
    if (follows_lines) conclusion.recipe = RecipeDigest(services.project, entry);
    if (!written) {
      late.insert(late.begin(),
                  {Severity::kError, "", 0, written.GetError().message, written.GetError().help});
      conclusion.machine_failed = true;
      conclusion.sidecar_changed = written.GetError().code != ErrorCode::kSystem;
    }
    conclusion.failed = links.HasError() || !written;
    if (!conclusion.failed) conclusion.record.live = LiveVersionOf(attempt, links);
  }
  conclusion.record.diagnostics = GatherDiagnostics(attempt, late);
  if (work.effort != ResultOrigin::kRecord) conclusion.record.history = HistoryOf(work, entry.failed);
  conclusion.event = EventOf(services.project, work, conclusion);
  return conclusion;
}

void Commit(Project& project, SourceEntry& entry, const Work& work, Conclusion& conclusion) {
  const Attempt& attempt = *work.attempt;
  const SourceRecord& before = attempt.before;
  const SourceRecord& record = conclusion.record;
  conclusion.event.manifest_changed =
      !conclusion.event.moved_from.empty() ||
      (FailureOf(before) != FailureOf(record) && !record.live.assets.empty()) ||
      Shown(before.live) != Shown(record.live);

  conclusion.changed_topics = ChangedProducts(project, entry, conclusion);
  if (conclusion.new_id_note) conclusion.changed_topics.push_back(IdTopic(conclusion.replaced_id));
  const Edges edges = EdgesOf(project, entry, record);
  entry.inputs = conclusion.machine_failed ? Basis::kNone : InputsBasis(conclusion.recipe, record.content);
  entry.steps = StepsBasis(project);
  entry.requests = attempt.requests;
  entry.has_edges = !edges.topics.empty();
  entry.failed = conclusion.failed;
  entry.stale = false;
  project.registry.SetRecord(entry, record);

  std::unordered_set<AssetId> kept;
  if (!before.live.assets.empty()) {
    for (const AssetRecord& asset : record.live.assets) kept.insert(asset.id);
  }
  for (const AssetRecord& asset : before.live.assets) {
    if (!kept.contains(asset.id)) project.manifest_changes.emplace_back(asset.id);
  }
  for (ManifestChange& builtin : conclusion.builtins) project.manifest_changes.push_back(std::move(builtin));
  PutLive(project.manifest_changes, work.path, record,
          conclusion.failed ? Standing::kLastGood : Standing::kCurrent);

  const Topic referrers = ReferenceTopic(work.path.Text());
  if (project.graph.HasFollowers(referrers) &&
      (before.path != record.path || Interface(before) != Interface(record)))
    conclusion.changed_topics.push_back(referrers);
}

}  // namespace galley
