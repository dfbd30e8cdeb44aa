#include "pipeline/schedule/conclusion.h"

#include <algorithm>
#include <cassert>

#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/graph/reasons.h"
#include "pipeline/graph/unused_settings.h"
#include "pipeline/registry/naming.h"
#include "pipeline/registry/sidecar_writer.h"

namespace galley {
namespace {

void PutPlaceholders(ManifestChanges& changes, const std::vector<BuiltinAsset>& builtins) {
  for (const BuiltinAsset& builtin : builtins) {
    const Bytes& cooked = builtin.placeholder.cooked;
    const Hash output = Hash::Of(cooked);
    const std::string name = "builtin:" + builtin.placeholder.name;
    changes.emplace_back(OwnedAsset({.id = builtin.id,
                                     .name = name,
                                     .kind = builtin.kind.Name(),
                                     .output = output,
                                     .size = {cooked.size()},
                                     .standing = Standing::kRetained}));
  }
}

LiveVersion LiveVersionOf(const Attempt& attempt, const PlannedCooks& plan, const SourceLinks& links) {
  LiveVersion live{
      attempt.choices.name, {}, attempt.record.content, attempt.record.import_job.version, plan.assets};
  for (const std::string& alias : attempt.choices.aliases) live.aliases.push_back(AssetName::Of(alias));
  ApplyLinks(links, attempt.record.import, live.assets);
  const Hash sources =
      HashOfPacked(attempt.record.content, attempt.record.reads, attempt.record.import_job.settings,
                   BytesOf(attempt.record.product_reads));
  for (AssetRecord& asset : live.assets) {
    const Hash planned = HashOfPacked(sources, asset.job.settings);
    const bool may_use_spares = asset.cooked.extras && !asset.spare_settings.values.empty();
    asset.inputs =
        InputsDigest{(may_use_spares ? HashOfPacked(planned, asset.spare_settings) : planned).Short()};
  }
  return live;
}

std::vector<Diagnostic> GatherDiagnostics(const Attempt& attempt, const PlannedCooks& plan,
                                          const std::vector<Diagnostic>& late) {
  // Cooks fail in whatever order they end.
  std::vector<Diagnostic> all = plan.errors;
  std::sort(all.begin(), all.end(),
            [](const Diagnostic& a, const Diagnostic& b) { return a.message < b.message; });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  all.insert(all.end(), late.begin(), late.end());
  if (!attempt.record.import_job.key.IsZero())
    all.insert(all.end(), attempt.record.import.diagnostics.begin(), attempt.record.import.diagnostics.end());
  std::unordered_set<Hash> given;
  for (const Diagnostic& diagnostic : all) given.insert(HashOfPacked(diagnostic));
  for (const AssetRecord& asset : plan.assets) {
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

CookHistory HistoryOf(const FinishedAttempt& finished) {
  const Attempt& attempt = finished.attempt;
  std::vector<std::string> reasons = ExplainCook(attempt.before, attempt.record, finished.plan.assets);
  if (finished.effort.forced) reasons.emplace_back("someone asked for it");
  if (reasons.empty())
    reasons.emplace_back(finished.source.failed ? "it had failed, and was tried again"
                                                : "a cooked file was missing or damaged");
  return {std::move(reasons), std::chrono::floor<std::chrono::seconds>(Now()), finished.effort.job_time,
          finished.effort.origin == ResultOrigin::kStore};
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

ImportEvent EventOf(const Project& project, const FinishedAttempt& finished, const Conclusion& conclusion) {
  constexpr std::array kOutcomes = {ImportOutcome::kUnchanged, ImportOutcome::kFromCache,
                                    ImportOutcome::kCooked};
  const Attempt& attempt = finished.attempt;
  const SourceRecord& before = attempt.before;
  const SourceRecord& record = conclusion.record;
  ImportEvent event{.path = attempt.path.Text(),
                    .id = attempt.source.id,
                    .outcome = conclusion.failed
                                   ? ImportOutcome::kFailed
                                   : kOutcomes[static_cast<std::size_t>(finished.effort.origin)],
                    .diagnostics = record.diagnostics,
                    .source_size = project.files.Facts(attempt.path).size,
                    .job_time = finished.effort.job_time};
  if (before.path != event.path) event.moved_from = before.path;
  for (const AssetRecord& asset : record.live.assets) event.cooked_size += asset.cooked.size;
  event.manifest_changed = !event.moved_from.empty() ||
                           before.live.assets.size() != record.live.assets.size() ||
                           (FailureOf(before) != FailureOf(record) && !record.live.assets.empty()) ||
                           Shown(before.live) != Shown(record.live);
  return event;
}

void RemoveDropped(ManifestChanges& changes, const LiveVersion& before, const LiveVersion& now) {
  if (before.assets.empty()) return;
  std::unordered_set<AssetId> kept;
  for (const AssetRecord& asset : now.assets) kept.insert(asset.id);
  for (const AssetRecord& asset : before.assets) {
    if (!kept.contains(asset.id)) changes.emplace_back(asset.id);
  }
}

/// Returns the topics of the products that other sources read, and that the conclusion changes.
std::vector<Topic> ChangedProducts(Project& project, SourceEntry& entry, const Attempt& attempt,
                                   const Conclusion& conclusion) {
  // While a source is under way, the registry's live version can only be that from before the attempt, or be
  // dropped.
  const LiveVersion dropped;
  const LiveVersion& stored = entry.live_count > 0 ? attempt.before.live : dropped;
  // An asset that is the same before and after cancels itself out.
  std::map<AssetId, Hash> unmatched;
  for (const LiveVersion* version : {&stored, &conclusion.record.live}) {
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

Conclusion Conclude(const Project& project, const FinishedAttempt& finished) {
  const Attempt& attempt = finished.attempt;
  const PlannedCooks& plan = finished.plan;
  assert((finished.links == nullptr) == !plan.errors.empty());
  Conclusion conclusion{.record = attempt.record, .failed = true, .requests = plan.requests};
  SourceRecord& record = conclusion.record;

  std::vector<Diagnostic> late;
  if (const SourceLinks* links = finished.links) {
    record.links = links->Digest();
    late = links->diagnostics;
    // The entry's choices are used and not the attempt's, since writing the id may have moved their lines.
    if (const SourceEntry& source = finished.source; !plan.assets.empty() && !source.choices.empty()) {
      WarnOfUnusedSidecarSettings(source.Choices(), OwnSidecarPath(project, source).Text(), *attempt.config,
                                  project.steps, source.importer->info, plan.assets, late);
    }
    if (const std::optional<Error>& error = plan.write_error)
      late.insert(late.begin(), {Severity::kError, "", 0, error->message, error->help});
    conclusion.failed = links->HasError() || plan.write_error;
    if (!conclusion.failed) {
      record.live = LiveVersionOf(attempt, plan, *links);
      PutPlaceholders(conclusion.manifest_changes, links->builtins);
    }
  }
  record.diagnostics = GatherDiagnostics(attempt, plan, late);
  if (finished.effort.origin != ResultOrigin::kRecord) record.history = HistoryOf(finished);

  conclusion.packed_record = Pack(record);
  if (!plan.machine_failed && !plan.write_error)
    conclusion.inputs = SourceDigest(finished.recipe, record.content);
  conclusion.referrers = ReferenceTopic(attempt.path.Text());
  RemoveDropped(conclusion.manifest_changes, attempt.before.live, record.live);
  PutLive(conclusion.manifest_changes, attempt.path, record,
          conclusion.failed ? Standing::kLastGood : Standing::kCurrent);
  conclusion.result.push_back({EventOf(project, finished, conclusion)});
  return conclusion;
}

std::vector<Topic> Commit(Project& project, SourceEntry& entry, const Attempt& attempt,
                          Conclusion& conclusion) {
  project.AssertLocked();
  const SourceRecord& record = conclusion.record;
  std::vector<Topic> changed = ChangedProducts(project, entry, attempt, conclusion);
  if (project.graph.HasFollowers(conclusion.referrers) &&
      (attempt.before.path != record.path || Interface(attempt.before) != Interface(record)))
    changed.push_back(conclusion.referrers);

  entry.inputs = conclusion.inputs;
  entry.steps = StepsDigest(project);
  entry.requests = conclusion.requests;
  entry.has_edges = !EdgesOf(project, entry, record).topics.empty();
  entry.failed = conclusion.failed;
  entry.stale = false;
  entry.publication = project.publications_begun + 1;
  project.registry.SetRecord(entry, record, std::move(conclusion.packed_record));
  project.manifest_changes.splice(project.manifest_changes.end(), conclusion.manifest_changes);
  return changed;
}

}  // namespace galley
