// Narrows thousands of globs down to the few that may match a path, so that a project with a rule for each
// folder does not try every rule on every source.
#pragma once

#include <span>
#include <unordered_map>

#include "pipeline/config/glob.h"

namespace galley {

class GlobIndex {
 public:
  /// Files `globs` under `number`. An empty list stands for a glob that matches every path.
  void Add(std::size_t number, std::span<const Glob> globs);

  /// Returns, in rising order, every number that has a glob which matches `path`, and perhaps some others.
  std::vector<std::size_t> MayMatch(const VirtualPath& path) const;

 private:
  /// A glob is filed under the one of its names without wildcards that the fewest other globs are filed
  /// under. Every path that it matches has that name somewhere.
  std::unordered_map<std::string, std::vector<std::size_t>> by_name_;
  std::vector<std::size_t> without_name_;
};

}  // namespace galley
