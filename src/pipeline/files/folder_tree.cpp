#include "pipeline/files/folder_tree.h"

#include <algorithm>

#include "base/text.h"

namespace galley {
namespace {

/// A folder with no more files than this is simply walked.
constexpr std::size_t kMostFilesWalked = 32;

std::string Reversed(std::string_view text) {
  return {text.rbegin(), text.rend()};
}

}  // namespace

void FolderTree::Add(const VirtualPath& file) {
  for (const VirtualPath* child = &file; !child->IsRoot();) {
    const auto [folder, is_new] = folders_.try_emplace(child->Parent());
    folder->second.children.push_back(child);
    if (!is_new) return;
    child = &folder->first;
  }
}

std::span<const FolderTree::Keyed> FolderTree::Folder::Narrow(std::string_view pattern) {
  if (by_start.empty()) {
    for (const VirtualPath* child : children) {
      by_start.emplace_back(AsciiLower(child->Name()), child);
      by_end.emplace_back(Reversed(by_start.back().first), child);
    }
    std::ranges::sort(by_start, {}, &Keyed::first);
    std::ranges::sort(by_end, {}, &Keyed::first);
  }
  const auto starting_like = [](const std::vector<Keyed>& sorted, std::string_view text) {
    const std::string_view start = text.substr(0, text.find_first_of(Glob::kWildcards));
    const auto first = std::partition_point(sorted.begin(), sorted.end(),
                                            [&](const Keyed& each) { return each.first < start; });
    const auto last = std::partition_point(first, sorted.end(),
                                           [&](const Keyed& each) { return each.first.starts_with(start); });
    return std::span<const Keyed>(first, last);
  };
  const std::span<const Keyed> same_start = starting_like(by_start, pattern);
  const std::span<const Keyed> same_end = starting_like(by_end, Reversed(pattern));
  return same_start.size() <= same_end.size() ? same_start : same_end;
}

std::size_t FolderTree::CountFiles(const VirtualPath& path) {
  const auto found = folders_.find(path);
  if (found == folders_.end()) return 1;
  Folder& folder = found->second;
  if (folder.file_count == 0) {
    for (const VirtualPath* child : folder.children) folder.file_count += CountFiles(*child);
  }
  return folder.file_count;
}

/// Returns the files and folders of the whole project that may match one of `patterns`: the one that the
/// fewest may match. Every path that matches all the patterns is one of these, or lies below one.
std::span<const FolderTree::Keyed> FolderTree::RarestAnywhere(std::span<const std::string> patterns) {
  if (everything_.children.empty()) {
    for (const auto& [path, folder] : folders_)
      everything_.children.insert(everything_.children.end(), folder.children.begin(), folder.children.end());
  }
  std::span<const Keyed> rarest = everything_.Narrow(Glob::kAnyFolders);
  for (const std::string& pattern : patterns) {
    if (const std::span<const Keyed> fitting = everything_.Narrow(pattern); fitting.size() < rarest.size())
      rarest = fitting;
  }
  return rarest;
}

void FolderTree::Gather(const VirtualPath& path, std::span<const std::string> patterns,
                        std::vector<VirtualPath>& files) {
  const auto folder = folders_.find(path);
  if (folder == folders_.end()) return files.push_back(path);
  const std::span<const Keyed> next =
      patterns.empty() ? std::span<const Keyed>() : folder->second.Narrow(patterns.front());
  // Where the next name rules nothing out, as with `**`, a later name may, wherever in the project it is.
  if (patterns.size() > 1 && next.size() == folder->second.children.size() &&
      CountFiles(path) > kMostFilesWalked) {
    if (const std::span<const Keyed> rarest = RarestAnywhere(patterns); rarest.size() < CountFiles(path)) {
      for (const Keyed& each : rarest) {
        if (each.second->IsWithin(path)) Gather(*each.second, {}, files);
      }
      return;
    }
  }
  if (patterns.empty() || patterns.front() == Glob::kAnyFolders) {
    for (const VirtualPath* child : folder->second.children) Gather(*child, {}, files);
    return;
  }
  for (const Keyed& child : next) Gather(*child.second, patterns.subspan(1), files);
}

std::vector<VirtualPath> FolderTree::MayMatch(const VirtualPath& folder, const Glob& glob) {
  std::vector<VirtualPath> files;
  if (folders_.contains(folder)) Gather(folder, glob.Names(), files);
  // A file is found twice if a folder above it has a name that fits too.
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

}  // namespace galley
