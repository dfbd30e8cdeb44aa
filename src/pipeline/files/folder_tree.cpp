#include "pipeline/files/folder_tree.h"

#include <algorithm>

#include "base/text.h"

namespace galley {
namespace {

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

void FolderTree::Gather(const VirtualPath& path, std::span<const std::string> patterns,
                        std::vector<VirtualPath>& files) {
  const auto folder = folders_.find(path);
  if (folder == folders_.end()) return files.push_back(path);
  if (patterns.empty() || patterns.front() == Glob::kAnyFolders) {
    for (const VirtualPath* child : folder->second.children) Gather(*child, {}, files);
    return;
  }
  for (const Keyed& child : folder->second.Narrow(patterns.front()))
    Gather(*child.second, patterns.subspan(1), files);
}

std::vector<VirtualPath> FolderTree::MayMatch(const VirtualPath& folder, const Glob& glob) {
  std::vector<VirtualPath> files;
  if (folders_.contains(folder)) Gather(folder, glob.Names(), files);
  return files;
}

}  // namespace galley
