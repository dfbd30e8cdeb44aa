// FileTable: finding files by name, by glob, or in another letter case.
#include <algorithm>
#include <mutex>

#include "pipeline/files/file_table.h"
#include "pipeline/files/spelling.h"

namespace galley {

void FileTable::SetRoles(std::function<FileRole(const VirtualPath&)> role_of) {
  const std::unique_lock lock(mutex_);
  role_of_ = std::move(role_of);
  roles_are_new_ = true;
  names_.reset();
}

FileRole FileTable::RoleOf(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  return role_of_(path);
}

void FileTable::IndexName(const VirtualPath& path) const {
  names_->Add(path);
  if (role_of_(path) == FileRole::kModel) model_folders_.Add(path);
}

void FileTable::NoteAppeared(const VirtualPath& path) {
  ++file_count_;
  tree_.reset();
  if (names_) IndexName(path);
}

void FileTable::NoteVanished(const VirtualPath& path) {
  --file_count_;
  tree_.reset();
  if (!names_) return;
  names_->Remove(path);
  if (role_of_(path) == FileRole::kModel) model_folders_.Remove(path);
}

std::vector<VirtualPath> FileTable::EntriesSpelledLike(const VirtualPath& path) const {
  const VirtualPath folded = VirtualPath::Trusted(Folded(path.Text()));
  std::vector<VirtualPath> paths;
  if (entries_.Contains(folded)) paths.push_back(folded);
  for (auto [twin, end] = unfolded_.equal_range(std::hash<std::string>()(folded.Text())); twin != end;
       ++twin) {
    if (Folded(twin->second->Text()) == folded.Text()) paths.push_back(*twin->second);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

std::vector<VirtualPath> FileTable::SpelledLike(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  std::vector<VirtualPath> paths = EntriesSpelledLike(path);
  std::erase_if(paths, [&](const VirtualPath& each) { return entries_.Find(each)->seen == Stamp::kNone; });
  return paths;
}

std::vector<VirtualPath> FileTable::Nearest(const VirtualPath& folder, std::string_view written,
                                            PathsSearched searched) const {
  const std::unique_lock lock(mutex_);
  if (!names_) {
    names_.emplace();
    model_folders_.Clear();
    entries_.ForEach([&](const VirtualPath& path, const Entry& entry) {
      if (entry.seen != Stamp::kNone) IndexName(path);
    });
  }
  NearestFiles nearest = names_->Nearest(folder, written, model_folders_);
  if (searched == PathsSearched::kPresentAndFormer)
    nearest.Merge(former_paths.Nearest(folder, written, model_folders_));
  return std::move(nearest.paths);
}

std::vector<VirtualPath> FileTable::MayMatch(const VirtualPath& folder, const Glob& glob) const {
  const std::unique_lock lock(mutex_);
  if (!tree_) {
    tree_.emplace();
    entries_.ForEach([&](const VirtualPath& path, const Entry& entry) {
      if (entry.seen != Stamp::kNone) tree_->Add(path);
    });
  }
  return tree_->MayMatch(folder, glob);
}

}  // namespace galley
