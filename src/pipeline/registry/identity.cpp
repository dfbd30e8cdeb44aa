#include "pipeline/registry/identity.h"

#include <algorithm>
#include <deque>
#include <set>

#include "pipeline/registry/naming.h"
#include "pipeline/registry/sidecar_reader.h"
#include "pipeline/registry/working_files.h"

namespace galley {
namespace {

constexpr std::size_t kMostFilesInChunk = 64;

struct SidecarRead {
  SourceEntry* entry = nullptr;
  AssetId claimed;
  Bytes choices;
  Stamp stamp = Stamp::kNone;
  OtherTool other_tool = OtherTool::kNone;
  bool is_own = false;
};

SidecarRead ReadSidecarOf(const Project& project, SourceEntry& entry) {
  const FoundSidecar found = ReadSidecar(project, *entry.path);
  SidecarRead read{.entry = &entry, .stamp = found.stamp, .other_tool = found.other_tool};
  if (!found.own) return read;
  read.is_own = true;
  // A sidecar that cannot be read has not given up its id.
  read.claimed = found.own->id.value_or(found.own->choices.error ? entry.claimed : AssetId{});
  if (!found.own->choices.IsEmpty()) read.choices = Pack(found.own->choices);
  return read;
}

/// Calls `visit` for each index below `count`. Many small files make one chunk of work, and a few are spread
/// over all threads, since they may be large.
void ForEachFile(ThreadPool& pool, std::size_t count, const std::function<void(std::size_t)>& visit) {
  const std::size_t chunk_size = std::clamp<std::size_t>(count / kMostFilesInChunk, 1, kMostFilesInChunk);
  pool.ParallelFor((count + chunk_size - 1) / chunk_size, [&](std::size_t chunk) {
    for (std::size_t i = chunk * chunk_size; i < std::min(count, (chunk + 1) * chunk_size); ++i) visit(i);
  });
}

/// Whether the source has an id that no sidecar holds for it.
bool HasUnheldId(const SourceEntry& entry) {
  return !entry.id.IsNil() && entry.claimed != entry.id && !entry.follows_stray_sidecar;
}

class Identifier {
 public:
  explicit Identifier(Project& project) : project_(project), registry_(project.registry) {}

  /// Call once for each path, then Finish.
  void Observe(const VirtualPath& path, const FileFacts& facts) {
    const bool wanted = facts.exists && !project_.config->Ignores(path);
    const Registered<Importer>* importer =
        wanted ? project_.steps.ImporterFor(path, *project_.config, &last_extension_) : nullptr;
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
    ForEachFile(pool, reads_.size(),
                [&](std::size_t i) { reads_[i] = ReadSidecarOf(project_, *reads_[i].entry); });
    for (SidecarRead& read : reads_) TakeIn(read);

    ReleaseOutdatedIds();
    GrantUncontestedClaims();
    HonourClaims();
    std::vector<SourceEntry*> waiting = Waiting();
    std::erase_if(waiting, [&](SourceEntry* entry) { return IsUndecided(*entry); });
    if (!waiting.empty()) {
      // Commands that only look have no use for a new id, and should not read every new file to make one.
      std::vector<Hash> contents(waiting.size());
      if (project_.access == Access::kReadWrite)
        ForEachFile(pool, waiting.size(), [&](std::size_t i) { contents[i] = ContentOf(*waiting[i]); });
      MatchMoves(waiting);
      GiveNewIds(waiting, contents);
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
    if (facts.sidecar != entry->sidecar_stamp) {
      reads_.push_back({entry});
    } else if (HasUnheldId(*entry)) {
      unheld_.push_back(entry);
    }
  }

  /// Returns zero for a file that cannot be read.
  Hash ContentOf(const SourceEntry& entry) const {
    const Result<Hash> content = project_.files.ReadAhead(*entry.path);
    return content ? *content : Hash{};
  }

  /// Whether the source's sidecar has the same id as another's, and neither source is known by that id.
  bool IsUndecided(const SourceEntry& entry) const {
    return entry.HasClashingClaim() && registry_.Find(entry.claimed) == nullptr;
  }

  /// Without a sidecar, only its bytes show that a file is still the one that had the id.
  void ReleaseOutdatedIds() {
    for (SourceEntry* entry : unheld_) {
      const Hash content = HasUnheldId(*entry) ? ContentOf(*entry) : Hash{};
      if (content.IsZero()) continue;
      if (entry->live_count > 0 ? registry_.GetRecord(*entry).content != content
                                : HasOutdatedId(project_, *entry, content))
        Release(*entry);
    }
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
    if (entry.HasClashingClaim()) changes_.claims.push_back(entry.claimed);
    registry_.SetClaim(entry, read.claimed);
    entry.follows_stray_sidecar = entry.follows_stray_sidecar && !read.is_own && !entry.has_sidecar;
    entry.sidecar_stamp = read.stamp;
    entry.other_tool = read.other_tool;
    entry.has_sidecar = read.is_own;
    if (HasUnheldId(entry)) unheld_.push_back(&entry);
    if (read.stamp != project_.files.Facts(*entry.path).sidecar) project_.files.DoubtSidecar(*entry.path);
    registry_.MarkChanged(entry);
  }

  /// The sources with no id, sorted.
  std::vector<SourceEntry*> Waiting() const {
    std::vector<SourceEntry*> waiting;
    for (SourceEntry* entry : registry_.Unidentified()) {
      if (entry->importer != nullptr) waiting.push_back(entry);
    }
    std::sort(waiting.begin(), waiting.end(), EntriesByPath());
    return waiting;
  }

  /// In a fresh checkout every source has a claim that nobody disputes. That is no clash, and needs no
  /// sorting out.
  void GrantUncontestedClaims() {
    for (const SidecarRead& read : reads_) {
      SourceEntry& entry = *read.entry;
      if (entry.id.IsNil() && IsUndecided(entry) && registry_.UnmetClaims(entry.claimed).size() == 1)
        Assign(entry, entry.claimed);
    }
  }

  void HonourClaims() {
    std::map<AssetId, std::vector<SourceEntry*>> claims;
    for (SourceEntry* entry : registry_.ClashingSources()) {
      changes_.affected.push_back(*entry->path);
      changes_.claims.push_back(entry->claimed);
      const SourceEntry* holder = registry_.Find(entry->claimed);
      if (holder == nullptr || holder->claimed != entry->claimed) claims[entry->claimed].push_back(entry);
    }
    for (const auto& [id, claimants] : claims) {
      if (SourceEntry* without_sidecar = registry_.Find(id)) Release(*without_sidecar);
      // A source that had lost a clash gives up the id that it got instead, now that the holder has gone.
      for (SourceEntry* claimant : claimants) {
        if (!claimant->id.IsNil()) Release(*claimant);
      }
      if (claimants.size() == 1) Assign(*claimants.front(), id);
    }
  }

  struct Vanished {
    VirtualPath path;
    AssetId id;
    Hash content;
  };

  /// Returns the sources that went just now, and those that went earlier and left a sidecar, sorted by path.
  std::vector<Vanished> FindVanished() {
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
    std::vector<Vanished> vanished;
    vanished.reserve(found.size());
    for (const auto& [path, id, content] : found) vanished.push_back({path, id, content});
    return vanished;
  }

  void MatchMoves(const std::vector<SourceEntry*>& waiting) {
    const std::vector<Vanished> vanished = FindVanished();
    if (vanished.empty()) return;
    // Where identical files moved together, those that kept their names are paired first.
    for (const bool same_name : {true, false}) {
      const auto name_of = [&](const VirtualPath& path) { return same_name ? path.Name() : ""; };
      std::map<std::pair<Hash, std::string_view>, std::deque<AssetId>> ids;
      for (const Vanished& old : vanished) ids[{old.content, name_of(old.path)}].push_back(old.id);
      for (SourceEntry* entry : waiting) {
        const Hash content = entry->id.IsNil() && !entry->has_sidecar ? ContentOf(*entry) : Hash{};
        const auto match = content.IsZero() ? ids.end() : ids.find({content, name_of(*entry->path)});
        if (match == ids.end()) continue;
        std::deque<AssetId>& left = match->second;
        while (!left.empty() && IsClaimedBySource(left.front())) left.pop_front();
        if (left.empty()) continue;
        project_.stray_followers.insert(*entry->path);
        entry->follows_stray_sidecar = true;
        Assign(*entry, left.front());
      }
    }
  }

  bool IsClaimedBySource(AssetId id) const {
    return registry_.Find(id) != nullptr ||
           std::ranges::any_of(registry_.UnmetClaims(id), &SourceEntry::HasClashingClaim);
  }

  void GiveNewIds(const std::vector<SourceEntry*>& waiting, const std::vector<Hash>& contents) {
    // A known source whose sidecar alone was overwritten by a copy of another's keeps the id that it had.
    for (auto next = loose_.begin(); next != loose_.end();) {
      const auto& [id, loose] = *next++;
      SourceEntry* entry = registry_.FindSource(loose.path);
      if (entry != nullptr && entry->id.IsNil() && entry->HasClashingClaim() && !IsUndecided(*entry) &&
          !registry_.IsTaken(id) && !loose.record.live.assets.empty() &&
          loose.record.content == ContentOf(*entry))
        Assign(*entry, id);
    }
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      SourceEntry& entry = *waiting[i];
      if (entry.id.IsNil())
        Assign(entry, FirstFreeId(registry_, project_.config->id_namespace, *entry.path, contents[i]));
    }
  }

  void Release(SourceEntry& entry) {
    SourceRecord record = registry_.GetRecord(entry);
    const bool failed = entry.failed;
    registry_.ClearRecord(entry);
    if (entry.HasClashingClaim()) changes_.claims.push_back(entry.claimed);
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

  std::string MissingImporter(const Loose& loose) const {
    const std::string& importer = loose.record.import_job.step;
    const bool is_missing = !loose.record.live.assets.empty() && !loose.record.importer_is_command &&
                            project_.steps.ImporterNamed(importer) == nullptr &&
                            project_.files.Facts(loose.path).exists && !project_.config->Ignores(loose.path);
    return is_missing ? importer : "";
  }

  void DropLoose() {
    for (const auto& [id, loose] : loose_) {
      RemoveLive(project_.manifest_changes, loose.record.live);
      SourceEntry& entry = registry_.FindOrAdd(loose.path);
      if (entry.importer != nullptr) continue;
      changes_.removed.push_back({loose.path, id, MissingImporter(loose)});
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
      if (entry == nullptr || !entry->follows_stray_sidecar || entry->has_sidecar) return true;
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
  StepTable::LastExtension last_extension_;
  std::vector<Undecided> undecided_;
  std::vector<SidecarRead> reads_;
  std::vector<SourceEntry*> unheld_;
  std::map<AssetId, Loose> loose_;
  IdentityChanges changes_;
};

}  // namespace

AssetId FirstFreeId(const Registry& registry, AssetId parent, const VirtualPath& path, const Hash& content) {
  for (std::uint32_t attempt = 0;; ++attempt) {
    const AssetId id = DeriveSourceId(parent, path, content, attempt);
    if (!registry.IsTaken(id)) return id;
  }
}

bool HasOutdatedId(const Project& project, const SourceEntry& entry, const Hash& content) {
  project.AssertLocked();
  if (!HasUnheldId(entry) || entry.live_count > 0 || entry.id_is_handed_out) return false;
  // The ids that were passed over may have been freed since, so the search goes on well beyond a free one.
  constexpr unsigned kMostFreeIds = 64;
  for (std::uint32_t attempt = 0, free_ids = 0; free_ids < kMostFreeIds; ++attempt) {
    const AssetId id = DeriveSourceId(project.config->id_namespace, *entry.path, content, attempt);
    if (id == entry.id) return false;
    free_ids += project.registry.IsTaken(id) ? 0U : 1U;
  }
  return true;
}

IdentityChanges Identify(Project& project, std::vector<VirtualPath> paths, ThreadPool& pool) {
  project.AssertLocked();
  AddWorkingFiles(project, paths);
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  Identifier identifier(project);
  for (const VirtualPath& path : paths) identifier.Observe(path, project.files.Facts(path));
  return identifier.Finish(pool);
}

IdentityChanges IdentifyAll(Project& project, ThreadPool& pool) {
  project.AssertLocked();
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
