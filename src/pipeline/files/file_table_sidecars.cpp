// FileTable: which file is a source's sidecar.
//
// Windows and macOS ignore letter case, so there `Crate.png.meta` is the sidecar of `crate.png`, and people
// commit such pairs without noticing. Every system must give the source the same id, so the table pairs them
// everywhere, and warns.
#include <algorithm>
#include <mutex>
#include <set>

#include "pipeline/config/sidecar.h"
#include "pipeline/files/file_table.h"

namespace galley {

void FileTable::ApplySidecar(VirtualPath& path, const Scan::File& file, std::vector<FileChange>& changes) {
  // The path is cut short in place, since a copy for each sidecar would slow down a large scan.
  const std::string suffix(SidecarSuffixOf(path.Text()));
  const VirtualPath& stem = path = SourceOfSidecar(std::move(path));
  Entry& entry = FindOrAdd(stem);
  SeenSidecar* seen = &entry.sidecar;
  if (suffix != kSidecarSuffix) {
    OddSidecar& odd = odd_sidecars_[stem];
    if (odd.suffix == kSpareSidecarSuffix && suffix != kSpareSidecarSuffix) return;
    odd.suffix = suffix;
    seen = &odd;
  }
  const bool has_changed = seen->stamp != file.stamp || seen->is_young;
  *seen = {file.stamp, scan_number_, has_changed && file.young};
  if (has_changed && scan_number_ > 1) changes.push_back({stem});
}

FileTable::SidecarFile FileTable::SidecarNamedAfter(const VirtualPath& stem, const Entry& entry) const {
  const bool has_usual = entry.sidecar.stamp != Stamp::kNone;
  if (const auto odd = odd_sidecars_.empty() ? odd_sidecars_.end() : odd_sidecars_.find(stem);
      odd != odd_sidecars_.end() && (!has_usual || odd->second.suffix == kSpareSidecarSuffix))
    return {&odd->second, &stem, odd->second.suffix};
  return has_usual ? SidecarFile{&entry.sidecar, &stem, kSidecarSuffix} : SidecarFile();
}

FileTable::SidecarFile FileTable::SidecarOf(const VirtualPath& source, const Entry& entry) const {
  const auto partner = case_partners_.empty() ? case_partners_.end() : case_partners_.find(source);
  if (partner == case_partners_.end()) return SidecarNamedAfter(source, entry);
  // The entry with no file has lent its sidecar to the other, and so counts as having none.
  if (entry.seen == Stamp::kNone) return {};
  return SidecarNamedAfter(partner->second, *entries_.Find(partner->second));
}

VirtualPath FileTable::SidecarOnDisk(const VirtualPath& source) const {
  const std::shared_lock lock(mutex_);
  const Entry* entry = entries_.Find(source);
  const SidecarFile sidecar = entry != nullptr ? SidecarOf(source, *entry) : SidecarFile();
  return sidecar.seen != nullptr ? Spelled(SidecarPath(*sidecar.stem, sidecar.suffix))
                                 : SidecarPath(Spelled(source));
}

void FileTable::DoubtSidecar(const VirtualPath& source) {
  const std::unique_lock lock(mutex_);
  const Entry* entry = entries_.Find(source);
  if (const SeenSidecar* seen = entry != nullptr ? SidecarOf(source, *entry).seen : nullptr)
    const_cast<SeenSidecar*>(seen)->is_young = true;
}

void FileTable::NoteSidecar(const VirtualPath& source, std::string_view suffix, Stamp stamp) {
  const std::unique_lock lock(mutex_);
  Entry* entry = entries_.Find(source);
  if (entry == nullptr) return;
  if (suffix != kSidecarSuffix) {
    odd_sidecars_.try_emplace(source, OddSidecar{{stamp}, std::string(suffix)});
  } else if (entry->sidecar.stamp == Stamp::kNone) {
    entry->sidecar = {stamp};
  }
  if (const VirtualPath spelled = Spelled(source); spelled != source)
    spellings_[SidecarPath(source, suffix)] = SidecarPath(spelled, suffix);
  if (const auto partner = case_partners_.extract(source)) {
    case_partners_.erase(partner.mapped());
    case_warnings_.erase(source);
  }
}

/// Works out the pairs and the warnings again wherever `changes` may have altered them. Adds to `changes` the
/// other paths that this affects.
void FileTable::ReviewLetterCase(std::vector<FileChange>& changes) {
  std::set<std::vector<VirtualPath>> groups;
  const auto review = [&](const VirtualPath& path) {
    const bool was_involved = case_warnings_.erase(path) + case_partners_.erase(path) > 0;
    std::vector<VirtualPath> twins = EntriesSpelledLike(path);
    const bool is_alone = twins.empty() || (twins.size() == 1 && twins.front() == path);
    if (was_involved || !is_alone) groups.insert(std::move(twins));
  };
  if (std::exchange(roles_are_new_, false)) {
    for (const auto& [hash, path] : unfolded_) review(*path);
    for (const auto& [stem, odd] : odd_sidecars_) {
      if (odd.suffix != kSpareSidecarSuffix) groups.insert(EntriesSpelledLike(stem));
    }
  }
  for (const FileChange& change : changes) {
    review(change.path);
    if (odd_sidecars_.contains(change.path)) groups.insert(EntriesSpelledLike(change.path));
  }
  for (const std::vector<VirtualPath>& twins : groups) {
    PairByLetterCase(twins);
    for (const VirtualPath& path : twins) changes.push_back({path});
  }
}

/// `twins` are all the entries whose paths are the same but for letter case.
void FileTable::PairByLetterCase(const std::vector<VirtualPath>& twins) {
  std::vector<VirtualPath> sources;
  std::vector<VirtualPath> lone_sidecars;
  for (const VirtualPath& path : twins) {
    case_partners_.erase(path);
    case_warnings_.erase(path);
    if (entries_.Find(path)->seen == Stamp::kNone) {
      lone_sidecars.push_back(path);
    } else if (role_of_(path) >= FileRole::kSource) {
      sources.push_back(path);
    }
  }
  const auto warn = [&](const VirtualPath& source, std::string message, std::string help) {
    case_warnings_[source] = {Severity::kWarning, source.Text(), 0, std::move(message), std::move(help)};
  };
  for (std::size_t i = 1; i < sources.size(); ++i) {
    warn(
        sources[i],
        "differs from " + sources.front().Text() + " only in letter case, so Windows and macOS keep only one",
        "rename one of the two with `galley mv`");
  }
  if (sources.size() != 1) return;

  const VirtualPath& source = sources.front();
  const Entry& entry = *entries_.Find(source);
  if (SidecarNamedAfter(source, entry).seen == nullptr && !lone_sidecars.empty()) {
    case_partners_[source] = lone_sidecars.front();
    case_partners_[lone_sidecars.front()] = source;
  }
  const SidecarFile sidecar = SidecarOf(source, entry);
  if (sidecar.seen == nullptr) return;
  const VirtualPath file = SidecarPath(*sidecar.stem, sidecar.suffix);
  const VirtualPath right_name =
      SidecarPath(source, sidecar.suffix == kSpareSidecarSuffix ? kSpareSidecarSuffix : kSidecarSuffix);
  if (file != right_name) {
    warn(source, "its sidecar is spelled " + file.Text() + ", in another letter case",
         "rename that file to " + right_name.Text());
  }
}

}  // namespace galley
