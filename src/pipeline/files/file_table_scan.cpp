// FileTable: taking in a scan.
#include <algorithm>
#include <mutex>

#include "base/text.h"
#include "pipeline/config/sidecar.h"
#include "pipeline/files/file_table.h"
#include "pipeline/files/spelling.h"
#include "steps/guarded.h"

namespace galley {
namespace {

bool IsWithinAny(VirtualPath path, const std::vector<VirtualPath>& sorted_roots) {
  if (sorted_roots.empty()) return false;
  for (; !path.IsRoot(); path = path.Parent()) {
    if (std::binary_search(sorted_roots.begin(), sorted_roots.end(), path)) return true;
  }
  return sorted_roots.front().IsRoot();
}

}  // namespace

void FileTable::HashChanges(Scan& scan, ThreadPool& pool) {
  struct Candidate {
    VirtualPath on_disk;
    Stamp stamp = Stamp::kNone;
    bool is_new = false;
    bool is_large = false;
  };
  std::vector<Candidate> candidates;
  std::unordered_set<VirtualPath> with_sidecars;
  for (const Scan::Piece& piece : scan.pieces) {
    const std::shared_lock lock(mutex_);
    piece.ForEach([&](const VirtualPath& on_disk, const Scan::File& file) {
      if (IsSidecar(on_disk)) return;
      const Entry* entry =
          IsAscii(on_disk.Text()) ? entries_.Find(on_disk) : entries_.Find(Composed(on_disk));
      const bool is_new = entry == nullptr && role_of_(Composed(on_disk)) >= FileRole::kSource;
      const bool has_changed = entry != nullptr && entry->seen != file.stamp &&
                               entry->hashed != Stamp::kNone && entry->hashed != file.stamp;
      if ((is_new || has_changed) && CheckSize(file.size) &&
          std::ranges::count(scan.unreadable, on_disk) == 0)
        candidates.push_back({on_disk, file.stamp, is_new, file.size > kLargestWholeRead});
    });
  }
  // A new source that comes with a sidecar has its id from there.
  if (std::ranges::any_of(candidates, &Candidate::is_new)) {
    for (const Scan::Piece& piece : scan.pieces) {
      piece.ForEach([&](const VirtualPath& on_disk, const Scan::File& /*file*/) {
        if (IsSidecar(on_disk)) with_sidecars.insert(SourceOfSidecar(on_disk));
      });
    }
    std::erase_if(candidates,
                  [&](const Candidate& each) { return each.is_new && with_sidecars.contains(each.on_disk); });
  }

  scan.hashed.resize(candidates.size());
  pool.ParallelFor(candidates.size(), [&](std::size_t index) {
    const Candidate& candidate = candidates[index];
    const FileTime now = Now();
    // After an error or a change, whoever needs the hash reads the file again, and meets the same then.
    if (candidate.is_large) {
      const Result<BlockHashes> hashes = HashInBlocks(mount_, candidate.on_disk);
      if (hashes && StampOf(hashes->info) == candidate.stamp)
        scan.hashed[index] = {Composed(candidate.on_disk), TrustedStampOf(hashes->info, now),
                              hashes->content};
      return;
    }
    Result<FileContent> file = Guarded([&] { return mount_.Read(candidate.on_disk); });
    if (!file || StampOf(file->info) != candidate.stamp) return;
    scan.hashed[index] = {Composed(candidate.on_disk), TrustedStampOf(file->info, now),
                          Hash::Of(file->bytes)};
    if (candidate.is_new) KeepBytes({std::move(file->bytes), scan.hashed[index].content});
  });
  std::erase_if(scan.hashed, [](const Scan::HashedFile& file) { return file.stamp == Stamp::kNone; });
}

FileChanges FileTable::Apply(Scan scan) {
  const std::unique_lock lock(mutex_);
  ++scan_number_;
  FileChanges changes;
  std::sort(scan.unreadable.begin(), scan.unreadable.end());
  std::sort(scan.pieces.begin(), scan.pieces.end(),
            [](const auto& a, const auto& b) { return a.folder < b.folder; });
  for (Scan::Piece& piece : scan.pieces) {
    std::exchange(piece, {}).ForEach([&](VirtualPath& path, const Scan::File& file) {
      if (!std::binary_search(scan.unreadable.begin(), scan.unreadable.end(), path))
        ApplyFile(path, file, changes.files);
    });
  }
  for (const Scan::HashedFile& file : scan.hashed) {
    Entry* entry = entries_.Find(file.path);
    if (entry == nullptr || entry->file_scan != scan_number_) continue;
    entry->hashed = file.stamp;
    entry->content = file.content;
    entry->content_is_current = true;
    changed_rows_.push_back(file.path);
  }
  DropUnseen(scan, changes.files);
  ReviewLetterCase(changes.files);

  for (VirtualPath& folder : scan.folders) folders_.insert(std::move(folder));
  // A file can be scanned before its folder ever is.
  for (const VirtualPath& root : scan.roots) {
    for (VirtualPath folder = root.Parent(); !folder.IsRoot(); folder = folder.Parent())
      folders_.insert(folder);
  }
  std::erase_if(problems_, [&](const auto& problem) { return IsWithinAny(problem.first, scan.roots); });
  for (Diagnostic& problem : scan.problems) problems_[VirtualPath::Trusted(problem.path)] = problem;

  const auto old_links = links_;
  std::erase_if(links_, [&](const auto& link) { return IsWithinAny(link.second.path, scan.roots); });
  for (const Scan::Link& link : scan.links) links_[Composed(link.path)] = link;
  changes.folder_links_changed = links_ != old_links;
  return changes;
}

FileTable::Entry& FileTable::FindOrAdd(const VirtualPath& path) {
  Entry* known = entries_.FindInOrder(path, scan_cursor_);
  return known != nullptr ? *known : Add(path);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the path is moved into the table.
FileTable::Entry& FileTable::Add(VirtualPath path) {
  const auto [found, is_new] = entries_.FindOrAdd(std::move(path));
  if (is_new && !IsFolded(found.first.Text()))
    unfolded_.emplace(std::hash<std::string>()(Folded(found.first.Text())), &found.first);
  return found.second;
}

void FileTable::ApplyFile(VirtualPath& path, const Scan::File& file, std::vector<FileChange>& changes) {
  if (!IsAscii(path.Text())) {
    const VirtualPath spelled = std::exchange(path, Composed(path));
    path != spelled ? (void)spellings_.insert_or_assign(path, spelled) : (void)spellings_.erase(path);
  }

  if (IsSidecar(path)) return ApplySidecar(path, file, changes);

  Entry& entry = FindOrAdd(path);
  entry.file_scan = scan_number_;
  entry.size = file.size;
  if (entry.seen == file.stamp) return;
  const bool appeared = entry.seen == Stamp::kNone;
  entry.seen = file.young ? Stamp::kUnsure : file.stamp;
  entry.content_is_current = entry.hashed == file.stamp;
  // The index of names keeps the address of the path, so it must be given the table's own.
  if (appeared) NoteAppeared(entries_.FindOrAdd(path).first.first);
  const bool was_hashed = entry.hashed != Stamp::kNone;
  if (was_hashed || scan_number_ > 1) changes.push_back({path, appeared, was_hashed});
}

void FileTable::DropUnseen(const Scan& scan, std::vector<FileChange>& changes) {
  // Only a folder can hide files that the scan did not name, and only that needs a pass over the whole table.
  const auto was_folder = [&](const VirtualPath& root) { return root.IsRoot() || folders_.contains(root); };
  if (std::any_of(scan.roots.begin(), scan.roots.end(), was_folder)) {
    entries_.ForEach(
        [&](const VirtualPath& path, Entry& entry) { DropIfUnseen(path, entry, scan, changes); });
    std::erase_if(folders_, [&](const VirtualPath& folder) { return IsWithinAny(folder, scan.roots); });
    return;
  }
  for (const VirtualPath& root : scan.roots) {
    const VirtualPath path = SourceOfSidecar(Composed(root));
    if (Entry* entry = entries_.Find(path)) DropIfUnseen(path, *entry, scan, changes);
  }
}

void FileTable::DropIfUnseen(const VirtualPath& path, Entry& entry, const Scan& scan,
                             std::vector<FileChange>& changes) {
  const auto is_gone = [&](const VirtualPath& file) {
    const VirtualPath spelled = Spelled(file);
    if (!IsWithinAny(spelled, scan.roots) || IsWithinAny(spelled, scan.unreadable)) return false;
    spellings_.erase(file);
    return true;
  };
  if (entry.sidecar.stamp != Stamp::kNone && entry.sidecar.scan != scan_number_ &&
      is_gone(SidecarPath(path))) {
    entry.sidecar = {};
    changes.push_back({path});
  }
  if (const auto odd = odd_sidecars_.empty() ? odd_sidecars_.end() : odd_sidecars_.find(path);
      odd != odd_sidecars_.end() && odd->second.scan != scan_number_ &&
      is_gone(SidecarPath(path, odd->second.suffix))) {
    odd_sidecars_.erase(odd);
    changes.push_back({path});
  }
  if (entry.seen != Stamp::kNone && entry.file_scan != scan_number_ && is_gone(path)) {
    if (entry.hashed != Stamp::kNone) changed_rows_.push_back(path);
    NoteVanished(path);
    entry.seen = entry.hashed = Stamp::kNone;
    entry.content_is_current = false;
    changes.push_back({path, true});
  }
  if (entry.seen != Stamp::kNone || SidecarNamedAfter(path, entry).seen != nullptr) return;
  // `path` may be the entry's own key, so the entry goes last.
  auto [twin, end] = unfolded_.equal_range(std::hash<std::string>()(Folded(path.Text())));
  while (twin != end) twin = *twin->second == path ? unfolded_.erase(twin) : std::next(twin);
  entries_.Erase(path);
}

}  // namespace galley
