// Finds a file by its bare name near a model, for formats that store the paths of an artist's own machine.
//
// The search looks beside the model, then below its folder, then below each of the two folders above. It
// never enters a folder that has another model in it, since a texture there is that model's. Among the files
// at the first place that has any, those whose folders agree best with the end of the written path win.
//
// Thousands of files may be called albedo.png, so no search goes through all files of a name. The first
// search for a name files each of them under every folder from which it can be reached, together with every
// tail of its own folders. Each search is then a few look-ups.
#pragma once

#include <cstdint>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "vfs/virtual_path.h"

namespace galley {

/// The folders that have a model in them, at any depth.
class ModelFolders {
 public:
  void Add(const VirtualPath& model);
  void Remove(const VirtualPath& model);
  void Clear();

  bool Contains(const VirtualPath& folder) const { return counts_.contains(folder); }

  /// Changes whenever a folder joins the set or leaves it. It is never zero.
  std::uint64_t Revision() const { return revision_; }

 private:
  std::unordered_map<VirtualPath, std::size_t> counts_;
  std::uint64_t revision_ = 1;
};

struct NearestFiles {
  /// How well the files fit. Greater is better: by nearness, by the number of folders shared with the written
  /// path, and then by the letter case of the name.
  std::tuple<int, std::size_t, bool> fit;
  std::vector<VirtualPath> paths;  ///< Empty, the one file that fits best, or the first two that tie.

  /// Keeps whichever files fit better, or both if they tie.
  void Merge(NearestFiles other);
};

class NameIndex {
 public:
  void Add(const VirtualPath& path);
  void Remove(const VirtualPath& path);

  /// `written` is a composed path with either kind of slash, and `folder` is that of the model which has it.
  NearestFiles Nearest(const VirtualPath& folder, std::string_view written, const ModelFolders& models);

 private:
  struct Namesakes {
    std::multiset<VirtualPath> paths;
    std::unordered_map<std::string, std::vector<const VirtualPath*>> by_place;
    std::uint64_t models_revision = 0;  ///< The one for which `by_place` was made. Zero if it is out of date.

    void FileByPlace(const ModelFolders& models);
  };

  std::unordered_map<std::string, Namesakes> by_folded_name_;
};

}  // namespace galley
