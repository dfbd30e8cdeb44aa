// Finds the loops among sources: the groups in which each source leads to every other through references.
//
// Every source is checked for cycles whenever it is linked. Following its references afresh each time would
// make a chain of n sources cost n squared. So the answers are kept, under one rule: if a source has an
// answer, so has every source that it leads to. A change to a source's references then only has to remove the
// answers of the sources that lead to it, and can stop at any that has none.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "vfs/virtual_path.h"

namespace galley {

enum class LoopId : std::uint64_t {};

class LoopFinder {
 public:
  using TargetsOf = std::function<std::span<const VirtualPath>(const VirtualPath&)>;
  using ReferrersOf = std::function<std::vector<VirtualPath>(const VirtualPath&)>;

  /// Returns the loop that `source` is in, or nothing if no chain of references leads back to it.
  std::optional<LoopId> LoopOf(const VirtualPath& source, const TargetsOf& targets_of);

  /// Call when the targets of `source` change.
  void Forget(const VirtualPath& source, const ReferrersOf& referrers_of);

 private:
  std::unordered_map<VirtualPath, std::optional<LoopId>> answers_;
  std::uint64_t loop_count_ = 0;
};

}  // namespace galley
