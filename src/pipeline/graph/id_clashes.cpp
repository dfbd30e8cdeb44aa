#include "pipeline/graph/id_clashes.h"

#include <fmt/core.h>

#include <cassert>
#include <set>

#include "base/text.h"
#include "base/try.h"
#include "pipeline/graph/copies.h"
#include "pipeline/registry/naming.h"

namespace galley {
namespace {

/// The newer file should be the one to change, since other branches and the game's code may know the older by
/// the id. Only a checkout that had cooked one of the two can tell which that is.
std::string HelpForClash(const SourceEntry& claimant) {
  const std::string command = claimant.id.IsNil() ? "`galley new-id` on the newer of the two"
                                                  : "`galley new-id " + claimant.path->Text() + '`';
  return "run " + command + ", then write the new id in the sources that mean that file";
}

/// A source whose import fails, say for a typing error, shows no references. Its text may still hold some.
bool Mentions(FileTable& files, const VirtualPath& source, const std::vector<AssetId>& ids) {
  const Result<HashedBytes> file = files.Read(source);
  if (!file) return false;
  const std::string text = AsciiLower(AsText(file->bytes));
  return std::ranges::any_of(ids, [&](AssetId id) { return text.find(id.ToString()) != std::string::npos; });
}

}  // namespace

SourceEntry* RivalOf(const Project& project, const SourceEntry& entry) {
  project.AssertLocked();
  return entry.HasClashingClaim() ? OtherSourceWithClaim(project.registry, entry) : nullptr;
}

SourceEntry* OtherSourceWithClaim(const Registry& registry, const SourceEntry& entry) {
  if (SourceEntry* holder = registry.Find(entry.claimed); holder != nullptr && holder != &entry)
    return holder;
  for (SourceEntry* other : registry.UnmetClaims(entry.claimed)) {
    if (other != &entry && other->importer != nullptr) return other;
  }
  return nullptr;
}

std::vector<VirtualPath> ReferrersById(Project& project, AssetId id, const SidecarChoices& choices,
                                       const ImportResult& import) {
  project.AssertLocked();
  // A source that refers to a sub-asset of the id's holder also follows the holder's own id.
  std::vector<AssetId> ids = {id};
  for (const AssetDraft& draft : import.assets) ids.push_back(IdOfDraft(id, choices, draft));
  std::set<VirtualPath> referrers;
  for (const AssetId each : ids) {
    for (VirtualPath& path : project.graph.Followers(IdTopic(each))) referrers.insert(std::move(path));
  }
  for (const VirtualPath& path : project.graph.Followers(kUnreadTopic)) {
    if (Mentions(project.files, path, ids)) referrers.insert(path);
  }
  return {referrers.begin(), referrers.end()};
}

Error UndecidedClash(const Project& project, const SourceEntry& entry) {
  const SourceEntry* rival = RivalOf(project, entry);
  assert(rival != nullptr);
  return Invalid(
      fmt::format("has the same id as {}, and nothing tells which of {} and {} is the copy",
                  project.files.SidecarOnDisk(*rival->path).Text(), entry.path->Text(), rival->path->Text()),
      HelpForClash(entry));
}

std::optional<Diagnostic> CheckClaim(Project& project, SourceEntry& entry, const SourceRecord& record) {
  SourceEntry* holder = RivalOf(project, entry);
  if (holder == nullptr) return std::nullopt;
  const std::vector<VirtualPath> referrers =
      ReferrersById(project, entry.claimed, entry.Choices(), record.import);
  if (referrers.empty() || AreCopies(project, entry, record, *holder)) return std::nullopt;
  const std::string others = referrers.size() > 1 ? fmt::format(" and {} more", referrers.size() - 1) : "";
  return Diagnostic{
      Severity::kError, project.files.SidecarOnDisk(*entry.path).Text(), 0,
      fmt::format("gives {} the same id as {}, which it is not a copy of, and {}{} could mean either",
                  entry.path->Text(), holder->path->Text(), referrers.front().Text(), others),
      HelpForClash(entry)};
}

Status CheckIsUnambiguous(Project& project, AssetId id) {
  project.AssertLocked();
  if (id.IsNil()) return {};
  const AssetId source = project.sub_assets.SourceOf(project.registry, id);
  for (SourceEntry* claimant : project.registry.UnmetClaims(source)) {
    SourceEntry* rival = RivalOf(project, *claimant);
    if (rival == nullptr) continue;
    if (!claimant->id.IsNil() && AreCopies(project, *rival, *project.registry.ShareRecord(*rival), *claimant))
      continue;
    return Invalid(fmt::format("asset:{} could be in {} or in {}, since their sidecars have the same id",
                               id.ToString(), rival->path->Text(), claimant->path->Text()),
                   HelpForClash(*claimant));
  }
  return {};
}

Diagnostic NewIdNote(Project& project, const SourceEntry& entry) {
  const SourceEntry* holder = RivalOf(project, entry);
  assert(holder != nullptr);
  return {Severity::kNote, project.files.SidecarOnDisk(*entry.path).Text(), 0,
          fmt::format("had the same id as {}, so {} was given the new id {}", holder->path->Text(),
                      entry.path->Text(), entry.id.ToString()),
          "commit this sidecar"};
}

}  // namespace galley
