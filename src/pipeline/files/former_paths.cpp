#include "pipeline/files/former_paths.h"

#include <mutex>

#include "pipeline/files/spelling.h"

namespace galley {

void FormerPaths::Set(const VirtualPath& source, const std::vector<std::string>& aliases) {
  const std::unique_lock lock(mutex_);
  if (const auto old = by_source_.extract(source)) {
    for (const VirtualPath& path : old.mapped()) by_name_[Folded(path.Name())].erase({path, source});
  }
  for (const std::string& alias : aliases) {
    const std::optional<VirtualPath> path = VirtualPath::Parse(alias);
    if (!path) continue;
    by_source_[source].push_back(*path);
    by_name_[Folded(path->Name())].emplace(*path, source);
  }
}

bool FormerPaths::IsEmpty() const {
  const std::shared_lock lock(mutex_);
  return by_source_.empty();
}

std::vector<VirtualPath> FormerPaths::Of(const VirtualPath& source) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_source_.find(source);
  return found == by_source_.end() ? std::vector<VirtualPath>() : found->second;
}

std::map<VirtualPath, VirtualPath> FormerPaths::Named(const std::string& folded_name) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_name_.find(folded_name);
  if (found == by_name_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

}  // namespace galley
