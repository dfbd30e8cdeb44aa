#include "pipeline/survey.h"

#include <algorithm>

#include "base/try.h"
#include "pipeline/commands/command_steps.h"
#include "pipeline/files/spelling.h"
#include "pipeline/graph/edges.h"
#include "pipeline/graph/freshness.h"
#include "pipeline/publish/reconcile.h"
#include "pipeline/writer_lock.h"

namespace galley {
namespace {

void Append(std::vector<VirtualPath>& list, const std::vector<VirtualPath>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

std::vector<VirtualPath> RecheckEntries(Project& project, std::vector<SourceEntry*> entries) {
  // The order is kept, since the tables are quickest to go through in the order in which they were loaded.
  const auto drop_repeats = [&] {
    std::erase_if(entries, [](SourceEntry* entry) { return std::exchange(entry->listed, true); });
    for (SourceEntry* entry : entries) entry->listed = false;
  };
  drop_repeats();
  const std::size_t count = entries.size();
  // Every request must be in before any target is judged. A source that is being worked on has newer edges
  // than its record does.
  for (std::size_t i = 0; i < count; ++i) {
    SourceEntry& entry = *entries[i];
    if (entry.in_progress) continue;
    const bool has_edges = entry.has_edges || !entry.choices.empty();
    for (const VirtualPath& target : project.graph.SetEdges(
             *entry.path,
             has_edges ? EdgesOf(project, entry, *project.registry.ShareRecord(entry)) : Edges{})) {
      if (SourceEntry* changed = project.registry.FindSource(target)) entries.push_back(changed);
    }
  }
  if (entries.size() > count) drop_repeats();
  std::erase_if(entries, [&](SourceEntry* entry) {
    entry->stale = entry->stale || WhyStale(project, *entry).has_value();
    return !entry->stale;
  });
  std::sort(entries.begin(), entries.end(), [](const SourceEntry* a, const SourceEntry* b) {
    const bool a_requests = a->importer->info.uses_requests;
    return a_requests != b->importer->info.uses_requests ? a_requests : *a->path < *b->path;
  });
  std::vector<VirtualPath> stale;
  stale.reserve(entries.size());
  for (const SourceEntry* entry : entries) stale.push_back(*entry->path);
  return stale;
}

std::vector<SourceEntry*> SourcesAt(Project& project, std::span<const VirtualPath> paths) {
  std::vector<SourceEntry*> entries;
  for (const VirtualPath& path : paths) {
    if (SourceEntry* entry = project.registry.FindSource(path)) entries.push_back(entry);
  }
  return entries;
}

void NoteFormerPaths(Project& project, const VirtualPath& path) {
  const SourceEntry* entry = project.registry.FindSource(path);
  project.files.former_paths.Set(path,
                                 entry != nullptr ? entry->Choices().aliases : std::vector<std::string>());
}

/// The sources that the changes may have reached.
std::vector<VirtualPath> Reached(Project& project, const std::vector<FileChange>& files,
                                 const IdentityChanges& identity) {
  std::vector<VirtualPath> reached;
  std::unordered_set<Topic> topics;
  for (const FileChange& change : files) {
    reached.push_back(change.path);
    topics.insert(InputTopic(change.path.Text()));
    if (!change.appeared_or_vanished) continue;
    topics.insert({ReferenceTopic(change.path.Text()), NamesakeTopic(change.path.Text()), kListingTopic});
    if (project.files.RoleOf(change.path) == FileRole::kModel) topics.insert(kModelsTopic);
  }
  for (const VirtualPath& path : identity.affected) {
    reached.push_back(path);
    topics.insert({ReferenceTopic(path.Text()), NameTopic(path.Text())});
    if (const SourceEntry* entry = project.registry.FindSource(path)) topics.insert(IdTopic(entry->id));
  }
  for (const AssetId id : identity.claims) topics.insert({IdTopic(id), ClaimTopic(id)});
  for (const std::string& name : identity.names) topics.insert({NameTopic(name), NamesakeTopic(name)});
  for (const Topic topic : topics) Append(reached, project.graph.Followers(topic));
  return reached;
}

}  // namespace

Result<std::shared_ptr<const ProjectConfig>> LoadConfig(Project& project) {
  GALLEY_ASSIGN(ProjectConfig config, ReadConfig(*project.sources));
  if (const Status checked = project.steps.Check(config); !checked) return InConfigFile(checked.GetError());
  GALLEY_TRY(config.Check(project.platform));
  if (const Status bound = BindCommands(project, config); !bound) return InConfigFile(bound.GetError());
  return std::make_shared<const ProjectConfig>(std::move(config));
}

Result<Survey> LoadProject(Project& project, ThreadPool& pool) {
  GALLEY_ASSIGN(auto config, LoadConfig(project));
  {
    // A watcher reads the settings even while the project is being loaded.
    const ProjectLock lock(project.mutex);
    project.SetConfig(std::move(config));
  }
  GALLEY_ASSIGN(project.registry_file,
                RegistryFile::Open(RegistryPath(project.work_root, project.platform), project.access));
  Scan scan;
  pool.ParallelFor(2, [&](std::size_t half) {
    if (half == 0) {
      scan = ScanProject(*project.sources, *project.config, {VirtualPath()}, pool, project.before_listing);
    } else {
      LoadLastRun(project);
    }
  });
  // A temporary file was left by a crash, unless the writer of another platform is just filling it.
  if (project.sidecars == Sidecars::kWritten && !scan.litter.empty() &&
      !IsAnotherPlatformWritten(project.work_root, project.platform)) {
    for (const VirtualPath& litter : scan.litter) (void)project.sidecar_files->Remove(litter);
  }
  // Taking the scan in is mostly work for one thread, so the others look at the cooked files meanwhile.
  Survey survey;
  pool.ParallelFor(2, [&](std::size_t half) {
    if (half == 0) {
      survey = AbsorbScan(project, std::move(scan), ScanExtent::kEverything, pool);
    } else {
      project.cooked_files.Survey(pool, project.access);
    }
  });
  return survey;
}

Status CheckNoImporterIsMissing(const Survey& survey) {
  for (const RemovedSource& source : survey.removed) {
    if (source.missing_importer.empty()) continue;
    return Invalid(
        source.path.Text() + " was cooked by the importer \"" + source.missing_importer +
            "\", which this program does not have, so a cook would take it out of the game",
        "use the program that has that importer; or, to give up such files, list them under `ignore` "
        "in galley.toml");
  }
  return {};
}

void AddWithSidecars(const FileTable& files, const VirtualPath& on_disk, std::vector<VirtualPath>& roots) {
  roots.insert(roots.end(), {on_disk, SidecarPath(on_disk), SidecarPath(on_disk, kSpareSidecarSuffix),
                             files.SidecarOnDisk(Composed(on_disk))});
}

Survey AbsorbScan(Project& project, Scan scan, ScanExtent extent, ThreadPool& pool) {
  project.AssertLocked();
  assert(!project.is_loaded || project.scan_mutex.IsHeldByThisThread());
  const FileChanges changes = project.files.Apply(std::move(scan));
  pool.ParallelFor(changes.files.size(), [&](std::size_t index) {
    // Only to have the hash ready. Whoever needs it meets any error.
    if (changes.files[index].was_hashed) (void)project.files.Content(changes.files[index].path);
  });

  const bool everything = extent == ScanExtent::kEverything || changes.folder_links_changed;
  std::vector<VirtualPath> changed;
  for (const FileChange& change : changes.files) changed.push_back(change.path);
  IdentityChanges identity =
      everything ? IdentifyAll(project, pool) : Identify(project, std::move(changed), pool);

  Survey survey{.removed = std::move(identity.removed)};
  std::vector<VirtualPath> reached =
      everything ? std::vector<VirtualPath>() : Reached(project, changes.files, identity);
  for (const VirtualPath& path : identity.affected) {
    NoteFormerPaths(project, path);
    if (project.registry.FindSource(path) != nullptr) continue;
    survey.not_sources.push_back(path);
    Append(reached, project.graph.SetEdges(path, {}));
  }
  std::vector<SourceEntry*> entries = SourcesAt(project, reached);
  if (everything) {
    const ShortDigest steps = StepsDigest(project);
    project.registry.ForEach([&](SourceEntry& entry) {
      if (entry.importer != nullptr) entries.push_back(&entry);
      // A new version of a cooker may form its sets in another way.
      if (entry.importer != nullptr && entry.steps != steps) identity.affected.push_back(*entry.path);
      if (!entry.choices.empty()) NoteFormerPaths(project, *entry.path);
    });
  }
  for (SourceEntry* regrouped : project.sets.Update(identity.affected)) entries.push_back(regrouped);
  survey.stale = RecheckEntries(project, std::move(entries));
  return survey;
}

std::vector<VirtualPath> Recheck(Project& project, std::span<const VirtualPath> sources) {
  project.AssertLocked();
  return RecheckEntries(project, SourcesAt(project, sources));
}

}  // namespace galley
