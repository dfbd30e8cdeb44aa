#include "pipeline/files/name_index.h"

#include <algorithm>
#include <cassert>

#include "pipeline/files/spelling.h"

namespace galley {
namespace {

constexpr int kFoldersSearchedAbove = 2;
constexpr std::size_t kMostTiesKept = 2;

/// For "A/b/c.png", returns "", "b/" and "a/b/".
std::vector<std::string> FolderTailsOf(std::string_view path) {
  std::string folders = Folded(path.substr(0, path.find_last_of("/\\") + 1));
  std::ranges::replace(folders, '\\', '/');
  std::vector<std::string> tails;
  for (std::size_t start = folders.size() + 1; start-- > 0;) {
    if (start == 0 || folders[start - 1] == '/') tails.push_back(folders.substr(start));
  }
  return tails;
}

// No path holds a zero byte, so the two kinds of key cannot be mistaken for each other.
std::string KeyBeside(const VirtualPath& folder) {
  return folder.Text();
}

std::string KeyBelow(const VirtualPath& folder, const std::string& tail) {
  return folder.Text() + '\0' + tail;
}

/// Of files that fit equally well so far, returns those whose name is in the right letter case, or else all.
NearestFiles ChooseByCase(const std::vector<const VirtualPath*>& files, std::string_view written,
                          int nearness, std::size_t shared_folders) {
  NearestFiles chosen{{nearness, shared_folders, true}};
  for (const bool case_must_agree : {true, false}) {
    std::get<bool>(chosen.fit) = case_must_agree;
    for (auto file = files.begin(); file != files.end() && chosen.paths.size() < kMostTiesKept; ++file) {
      if (!case_must_agree || written.ends_with((*file)->Name())) chosen.paths.push_back(**file);
    }
    if (!chosen.paths.empty()) break;
  }
  return chosen;
}

}  // namespace

void ModelFolders::Add(const VirtualPath& model) {
  for (VirtualPath folder = model.Parent(); !folder.IsRoot(); folder = folder.Parent()) {
    if (++counts_[folder] == 1) ++revision_;
  }
}

void ModelFolders::Remove(const VirtualPath& model) {
  for (VirtualPath folder = model.Parent(); !folder.IsRoot(); folder = folder.Parent()) {
    assert(Contains(folder));
    if (--counts_[folder] > 0) continue;
    counts_.erase(folder);
    ++revision_;
  }
}

void ModelFolders::Clear() {
  counts_.clear();
  ++revision_;
}

void NearestFiles::Merge(NearestFiles other) {
  if (other.paths.empty()) return;
  if (paths.empty() || other.fit > fit) {
    *this = std::move(other);
  } else if (other.fit == fit) {
    paths.insert(paths.end(), other.paths.begin(), other.paths.end());
  }
}

void NameIndex::Add(const VirtualPath& path) {
  Namesakes& namesakes = by_folded_name_[Folded(path.Name())];
  namesakes.paths.insert(path);
  namesakes.models_revision = 0;
}

void NameIndex::Remove(const VirtualPath& path) {
  Namesakes& namesakes = by_folded_name_[Folded(path.Name())];
  const auto found = namesakes.paths.find(path);
  assert(found != namesakes.paths.end());
  namesakes.paths.erase(found);
  namesakes.models_revision = 0;
}

void NameIndex::Namesakes::FileByPlace(const ModelFolders& models) {
  by_place.clear();
  for (auto path = paths.begin(); path != paths.end(); path = paths.upper_bound(*path)) {
    by_place[KeyBeside(path->Parent())].push_back(&*path);
    const std::vector<std::string> tails = FolderTailsOf(path->Text());
    // A search that starts above a model's folder does not come down through it.
    for (VirtualPath folder = path->Parent();; folder = folder.Parent()) {
      for (const std::string& tail : tails) by_place[KeyBelow(folder, tail)].push_back(&*path);
      if (folder.IsRoot() || models.Contains(folder)) break;
    }
  }
  models_revision = models.Revision();
}

NearestFiles NameIndex::Nearest(const VirtualPath& folder, std::string_view written,
                                const ModelFolders& models) {
  const auto named = by_folded_name_.find(FoldedName(written));
  if (named == by_folded_name_.end()) return {};
  if (named->second.models_revision != models.Revision()) named->second.FileByPlace(models);
  const auto& by_place = named->second.by_place;

  if (const auto beside = by_place.find(KeyBeside(folder)); beside != by_place.end())
    return ChooseByCase(beside->second, written, 1, 0);
  const std::vector<std::string> tails = FolderTailsOf(written);
  VirtualPath top = folder;
  for (int up = 0; up <= kFoldersSearchedAbove; ++up, top = top.Parent()) {
    for (std::size_t shared = tails.size(); shared-- > 0;) {
      if (const auto below = by_place.find(KeyBelow(top, tails[shared])); below != by_place.end())
        return ChooseByCase(below->second, written, -up, shared);
    }
  }
  return {};
}

}  // namespace galley
