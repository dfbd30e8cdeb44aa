#include "pipeline/registry/identity.h"

#include <algorithm>
#include <set>

#include "pipeline/config/settings_file.h"
#include "pipeline/registry/naming.h"
#include "pipeline/registry/working_files.h"

namespace galley {
namespace {

constexpr std::size_t kSidecarsInChunk = 64;

bool ByPath(const SourceEntry* a, const SourceEntry* b) {
  return *a->path < *b->path;
}

struct SidecarRead {
  SourceEntry* entry = nullptr;
  AssetId claimed;
  Bytes choices;
  Stamp stamp = Stamp::kNone;
};

void ReadSidecar(const Project& project, SidecarRead& read) {
  const FileTime now = Now();
  const Result<FileContent> file =
      ReadSettingsFile(*project.sources, project.files.SidecarOnDisk(*read.entry->path));
  if (!file && file.GetError().code == ErrorCode::kNotFound) return;
  const Sidecar sidecar =
      file ? ParseSidecar(AsText(file->bytes)) : Sidecar{.choices = {.error = file.GetError()}};
  read.stamp = file ? TrustedStampOf(file->info, now) : Stamp::kUnsure;
  // A sidecar that cannot be read has not given up its id.
  read.claimed = sidecar.id.value_or(sidecar.choices.error ? read.entry->claimed : AssetId{});
  if (!sidecar.choices.IsEmpty()) read.choices = Pack(sidecar.choices);
}

class Identifier {
 public:
  explicit Identifier(Project& project) : project_(project), registry_(project.registry) {}

  /// Call once for each path, then Finish.
  void Observe(const VirtualPath& path, const FileFacts& facts) {
    const bool wanted = facts.exists && !project_.config->Ignores(path);
    const Registered<Importer>* importer =
        wanted ? project_.steps.ImporterFor(path, *project_.config) : nullptr;
    if (importer != nullptr && MayBeSkipped(*importer->step)) {
      // Its neighbours cannot be looked up while the file table is being visited.
      undecided_.push_back({path, facts, importer});
      if (SourceEntry* entry = registry_.Find(path)) entry->observed = true;
      return;
    }
    project_.working_files.erase(path);
    Enter(path, facts, importer);
  }

  IdentityChanges Finish(ThreadPool& pool) {
    for (const auto& [path, facts, importer] : undecided_)
      Enter(path, facts, IsSkipped(project_, path, *importer->step) ? nullptr : importer);
    pool.ParallelFor((reads_.size() + kSidecarsInChunk - 1) / kSidecarsInChunk, [&](std::size_t chunk) {
      for (std::size_t i = chunk * kSidecarsInChunk;
           i < std::min(reads_.size(), (chunk + 1) * kSidecarsInChunk); ++i)
        ReadSidecar(project_, reads_[i]);
    });
    for (SidecarRead& read : reads_) TakeIn(read);

    HonourClaims();
    std::vector<SourceEntry*> waiting = Waiting();
    std::erase_if(waiting, [&](SourceEntry* entry) { return project_.id_rivals.contains(*entry->path); });
    if (!waiting.empty()) {
      MatchMoves(waiting);
      GiveNewIds(waiting);
    }
    DropLoose();
    LendStrayChoices();
    return std::move(changes_);
  }

 private:
  /// What a source leaves when it gives up its id.
  struct Loose {
    VirtualPath path;
    SourceRecord record;
    bool failed = false;
  };

  struct Undecided {
    VirtualPath path;
    FileFacts facts;
    const Registered<Importer>* importer = nullptr;
  };

  void Enter(const VirtualPath& path, const FileFacts& facts, const Registered<Importer>* importer) {
    SourceEntry* entry = importer != nullptr || facts.sidecar != Stamp::kNone ? &registry_.FindOrAdd(path)
                                                                              : registry_.Find(path);
    if (entry == nullptr) return;
    if (importer == nullptr && (entry->importer != nullptr || !entry->id.IsNil())) Release(*entry);
    entry->importer = importer;
    entry->observed = true;
    if (entry->follows_stray_sidecar) project_.stray_followers.insert(path);
    if (facts.sidecar != entry->sidecar_stamp) reads_.push_back({entry});
  }

  void TakeIn(SidecarRead& read) {
    SourceEntry& entry = *read.entry;
    if (read.claimed != entry.claimed && !read.claimed.IsNil() && !entry.id.IsNil() &&
        read.claimed != entry.id)
      Release(entry);
    if (read.choices != entry.choices) {
      NoteNames(entry);
      entry.choices = std::move(read.choices);
      NoteNames(entry);
    }
    entry.claimed = read.claimed;
    entry.follows_stray_sidecar = false;
    entry.sidecar_stamp = read.stamp;
    if (read.stamp != project_.files.Facts(*entry.path).sidecar) project_.files.DoubtSidecar(*entry.path);
    registry_.MarkChanged(entry);
  }

  /// The sources with no id, sorted.
  std::vector<SourceEntry*> Waiting() const {
    std::vector<SourceEntry*> waiting;
    for (SourceEntry* entry : registry_.Unidentified()) {
      if (entry->importer != nullptr) waiting.push_back(entry);
    }
    std::sort(waiting.begin(), waiting.end(), ByPath);
    return waiting;
  }

  void HonourClaims() {
    std::map<AssetId, std::vector<SourceEntry*>> claims;
    for (SourceEntry* entry : Waiting()) {
      if (!entry->claimed.IsNil()) claims[entry->claimed].push_back(entry);
    }
    for (const auto& [path, rival] : std::exchange(project_.id_rivals, {})) changes_.affected.push_back(path);
    for (const auto& [id, claimants] : claims) {
      SourceEntry* owner = registry_.Find(id);
      if (owner != nullptr && owner->claimed == id) continue;
      if (owner != nullptr) Release(*owner);
      if (claimants.size() == 1) {
        Assign(*claimants.front(), id);
        continue;
      }
      for (SourceEntry* claimant : claimants) {
        project_.id_rivals[*claimant->path] = *claimants[claimant == claimants.front() ? 1 : 0]->path;
        changes_.affected.push_back(*claimant->path);
      }
    }
  }

  struct Vanished {
    VirtualPath path;
    AssetId id;
  };

  /// By content: sources that went just now, and those that went earlier and left a sidecar.
  std::multimap<Hash, Vanished> FindVanished() {
    std::set<std::tuple<VirtualPath, AssetId, Hash>> found;
    for (const auto& [id, loose] : loose_) {
      if (registry_.FindSource(loose.path) == nullptr) found.emplace(loose.path, id, loose.record.content);
    }
    for (SourceEntry* entry : registry_.Unidentified()) {
      if (entry->importer != nullptr || !entry->has_record || entry->claimed.IsNil() ||
          project_.files.Facts(*entry->path).exists)
        continue;
      found.emplace(*entry->path, entry->claimed, registry_.GetRecord(*entry).content);
    }
    std::multimap<Hash, Vanished> vanished;
    for (const auto& [path, id, content] : found) vanished.emplace(content, Vanished{path, id});
    return vanished;
  }

  void MatchMoves(const std::vector<SourceEntry*>& waiting) {
    const std::multimap<Hash, Vanished> vanished = FindVanished();
    if (vanished.empty()) return;
    // Where identical files moved together, those that kept their names are paired first.
    for (const bool same_name : {true, false}) {
      for (SourceEntry* entry : waiting) {
        if (!entry->id.IsNil() || entry->sidecar_stamp != Stamp::kNone) continue;
        const Result<Hash> content = project_.files.Content(*entry->path);
        const auto [first, last] = vanished.equal_range(content ? *content : Hash::Of("unreadable"));
        const auto match = std::find_if(first, last, [&](const auto& old) {
          return !IsClaimedBySource(old.second.id) &&
                 (!same_name || old.second.path.Name() == entry->path->Name());
        });
        if (match == last) continue;
        project_.stray_followers.insert(*entry->path);
        entry->follows_stray_sidecar = true;
        Assign(*entry, match->second.id);
      }
    }
  }

  bool IsClaimedBySource(AssetId id) {
    return registry_.Find(id) != nullptr ||
           std::any_of(project_.id_rivals.begin(), project_.id_rivals.end(),
                       [&](const auto& rival) { return registry_.Find(rival.first)->claimed == id; });
  }

  void GiveNewIds(const std::vector<SourceEntry*>& waiting) {
    std::unordered_set<AssetId> held;
    for (const SourceEntry* entry : registry_.Unidentified()) held.insert(entry->claimed);
    const auto is_free = [&](AssetId id) { return !held.contains(id) && registry_.Find(id) == nullptr; };
    // A known source whose sidecar was overwritten by a copy of another's keeps the id that it had.
    for (auto next = loose_.begin(); next != loose_.end();) {
      const auto loose = next++;
      SourceEntry* entry = registry_.FindSource(loose->second.path);
      if (entry != nullptr && entry->id.IsNil() && !project_.id_rivals.contains(*entry->path) &&
          is_free(loose->first))
        Assign(*entry, loose->first);
    }
    for (SourceEntry* entry : waiting) {
      for (std::uint32_t attempt = 0; entry->id.IsNil(); ++attempt) {
        const AssetId id = DeriveSourceId(project_.config->id_namespace, *entry->path, attempt);
        if (is_free(id) && !loose_.contains(id)) Assign(*entry, id);
      }
    }
  }

  void Release(SourceEntry& entry) {
    SourceRecord record = registry_.GetRecord(entry);
    const bool failed = entry.failed;
    registry_.ClearRecord(entry);
    if (!entry.id.IsNil()) loose_[entry.id] = {*entry.path, std::move(record), failed};
    registry_.SetId(entry, {});
    changes_.affected.push_back(*entry.path);
    NoteNames(entry);
  }

  void Assign(SourceEntry& entry, AssetId id) {
    registry_.ClearRecord(entry);
    registry_.SetId(entry, id);
    if (const auto loose = loose_.extract(id); loose && !loose.mapped().record.path.empty()) {
      registry_.SetRecord(entry, loose.mapped().record);
      entry.has_edges = true;
      entry.failed = loose.mapped().failed;
    }
    changes_.affected.push_back(*entry.path);
    NoteNames(entry);
  }

  void DropLoose() {
    for (const auto& [id, loose] : loose_) {
      RemoveLive(project_.manifest_changes, loose.record.live);
      SourceEntry& entry = registry_.FindOrAdd(loose.path);
      if (entry.importer != nullptr) continue;
      changes_.removed.push_back({loose.path, id});
      // Its content is remembered while its sidecar stays, in case the file turns up elsewhere.
      if (entry.claimed == id) registry_.SetRecord(entry, {.content = loose.record.content});
    }
    const std::vector<SourceEntry*> unidentified(registry_.Unidentified().begin(),
                                                 registry_.Unidentified().end());
    for (SourceEntry* entry : unidentified) {
      if (entry->importer == nullptr && entry->sidecar_stamp == Stamp::kNone) registry_.Erase(*entry);
    }
  }

  /// A sidecar that was left behind will follow, so its choices apply already, for as long as it makes them.
  void LendStrayChoices() {
    std::erase_if(project_.stray_followers, [&](const VirtualPath& path) {
      SourceEntry* entry = registry_.FindSource(path);
      if (entry == nullptr || !entry->follows_stray_sidecar || entry->sidecar_stamp != Stamp::kNone)
        return true;
      const SourceEntry* stray = registry_.FindStraySidecar(*entry);
      if (stray != nullptr && stray->choices == entry->choices) return false;
      NoteNames(*entry);
      entry->choices = stray != nullptr ? stray->choices : Bytes();
      entry->follows_stray_sidecar = stray != nullptr;
      NoteNames(*entry);
      registry_.MarkChanged(*entry);
      changes_.affected.push_back(path);
      return stray == nullptr;
    });
  }

  void NoteNames(const SourceEntry& entry) {
    const SidecarChoices choices = entry.Choices();
    if (!choices.HasNames()) return;
    changes_.affected.push_back(*entry.path);
    changes_.names.push_back(choices.name);
    changes_.names.insert(changes_.names.end(), choices.aliases.begin(), choices.aliases.end());
  }

  Project& project_;
  Registry& registry_;
  std::vector<Undecided> undecided_;
  std::vector<SidecarRead> reads_;
  std::map<AssetId, Loose> loose_;
  IdentityChanges changes_;
};

}  // namespace

IdentityChanges Identify(Project& project, std::vector<VirtualPath> paths, ThreadPool& pool) {
  AddWorkingFiles(project, paths);
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  Identifier identifier(project);
  for (const VirtualPath& path : paths) identifier.Observe(path, project.files.Facts(path));
  return identifier.Finish(pool);
}

IdentityChanges IdentifyAll(Project& project, ThreadPool& pool) {
  Identifier identifier(project);
  project.working_files.clear();
  project.registry.ForEach([](SourceEntry& entry) { entry.observed = false; });
  project.files.ForEach(
      [&](const VirtualPath& path, const FileFacts& facts) { identifier.Observe(path, facts); });
  project.registry.ForEach([&](SourceEntry& entry) {
    if (!entry.observed) identifier.Observe(*entry.path, {});
  });
  return identifier.Finish(pool);
}

}  // namespace galley
