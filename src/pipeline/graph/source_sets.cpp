#include "pipeline/graph/source_sets.h"

#include <algorithm>
#include <cassert>

namespace galley {
namespace {

/// Each pass over the registry lists a few folders, until this one lists them all.
constexpr unsigned kLastListingPass = 8;

/// Returns the path up to and including its last slash.
std::string_view FolderPrefixOf(const VirtualPath& path) {
  return std::string_view(path.Text()).substr(0, path.Text().rfind('/') + 1);
}

/// A scan reports each path that gains or loses an id, so going by the id misses no change.
bool CanJoinSet(const SourceEntry& entry) {
  return entry.importer != nullptr && !entry.id.IsNil();
}

}  // namespace

SourceSets::Set* SourceSets::SetOf(const VirtualPath& path) {
  std::string key = steps_.SetOf(path);
  if (key.empty()) return nullptr;
  key.append(1, '\0').append(FolderPrefixOf(path));
  return &sets_[std::move(key)];
}

void SourceSets::ListFolders(std::span<const VirtualPath> paths) {
  if (passes_ == kLastListingPass) return;
  std::unordered_set<std::string_view> folders;
  for (const VirtualPath& path : paths) {
    if (!listed_folders_.contains(FolderPrefixOf(path))) folders.insert(FolderPrefixOf(path));
  }
  if (folders.empty()) return;
  for (const std::string_view folder : folders) listed_folders_.emplace(folder);
  const bool lists_all = ++passes_ == kLastListingPass;
  registry_.ForEach([&](const SourceEntry& entry) {
    if (entry.listed || !CanJoinSet(entry) || !(lists_all || folders.contains(FolderPrefixOf(*entry.path))))
      return;
    if (Set* set = SetOf(*entry.path)) set->members.insert(*entry.path);
  });
}

void SourceSets::Assign(SourceEntry& entry, ShortDigest digest, std::vector<SourceEntry*>& changed) {
  if (std::exchange(entry.set, digest) == digest) return;
  registry_.MarkChanged(entry);
  changed.push_back(&entry);
}

void SourceSets::Refresh(Set& set, std::vector<SourceEntry*>& changed) {
  const bool is_too_large = set.members.size() > kLargestSet;
  if (std::exchange(set.is_known_too_large, is_too_large) && is_too_large) return;
  ShortDigest digest = ShortDigest::kNone;
  if (set.members.size() > 1 && !is_too_large) {
    std::string all;
    for (const VirtualPath& member : set.members) all.append(member.Text()).push_back('\0');
    digest = ToShortDigest(Hash::Of(all));
  }
  for (const VirtualPath& member : set.members) {
    SourceEntry* entry = registry_.FindSource(member);
    assert(entry != nullptr);
    Assign(*entry, digest, changed);
  }
}

std::vector<SourceEntry*> SourceSets::Update(std::span<const VirtualPath> paths) {
  std::vector<SourceEntry*> changed;
  std::vector<SourceEntry*> present;
  std::vector<Set*> touched;
  for (const VirtualPath& path : paths) {
    SourceEntry* entry = registry_.FindSource(path);
    if (entry != nullptr && std::exchange(entry->listed, true)) continue;
    if (entry != nullptr) present.push_back(entry);
    Set* set = SetOf(path);
    const bool is_member = set != nullptr && entry != nullptr && CanJoinSet(*entry);
    // `Refresh` does not come to these entries.
    if (entry != nullptr && (!is_member || set->is_known_too_large))
      Assign(*entry, ShortDigest::kNone, changed);
    if (set == nullptr) continue;
    is_member ? (void)set->members.insert(path) : (void)set->members.erase(path);
    touched.push_back(set);
  }
  if (!touched.empty()) ListFolders(paths);
  for (SourceEntry* entry : present) entry->listed = false;

  std::sort(touched.begin(), touched.end(), std::less<>());
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  for (Set* set : touched) Refresh(*set, changed);
  return changed;
}

std::vector<std::string> SourceSets::OthersWith(const SourceEntry& entry) {
  std::vector<std::string> others;
  if (entry.set == ShortDigest::kNone) return others;
  ListFolders({entry.path, 1});
  const Set* set = SetOf(*entry.path);
  if (set == nullptr) return others;
  for (const VirtualPath& member : set->members) {
    if (member != *entry.path) others.push_back(member.Text());
  }
  return others;
}

}  // namespace galley
