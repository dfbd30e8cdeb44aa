// Which sources of a folder belong together, as `Cooker::SetOf` says. The project's mutex guards it.
//
// Each entry keeps a digest of its set in the registry, and that is part of its recipe. The digests change
// only when a source comes or goes, so a run in which none does needs no list of the sets. The list is made
// when it is first needed, and at first only for the folders in question.
#pragma once

#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "pipeline/registry/registry.h"

namespace galley {

class SourceSets {
 public:
  /// The members of a larger set each count as alone. This keeps planning linear in the number of sources.
  static constexpr std::size_t kLargestSet = 64;

  SourceSets(Registry& registry, const StepTable& steps) : registry_(registry), steps_(steps) {}

  /// Takes in that sources may have come or gone at `paths`, which may repeat. Returns the entries whose
  /// `set` that has changed.
  std::vector<SourceEntry*> Update(std::span<const VirtualPath> paths);

  /// Returns the sorted paths of the other members of the entry's set.
  std::vector<std::string> OthersWith(const SourceEntry& entry);

 private:
  struct Set {
    std::set<VirtualPath> members;
    bool is_known_too_large = false;  ///< True once each member's digest says that it counts as alone.
  };

  /// Returns null for a path that belongs to no set.
  Set* SetOf(const VirtualPath& path);

  /// Lists the sources of the folders that `paths` are in, other than those whose entries are `listed`.
  void ListFolders(std::span<const VirtualPath> paths);

  void Assign(SourceEntry& entry, ShortDigest digest, std::vector<SourceEntry*>& changed);
  void Refresh(Set& set, std::vector<SourceEntry*>& changed);

  Registry& registry_;
  const StepTable& steps_;
  std::unordered_map<std::string, Set> sets_;
  std::set<std::string, std::less<>> listed_folders_;
  unsigned passes_ = 0;  ///< How often the registry has been gone through.
};

}  // namespace galley
