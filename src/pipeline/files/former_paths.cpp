#include "pipeline/files/former_paths.h"

#include <mutex>

#include "pipeline/files/spelling.h"

namespace galley {

void FormerPaths::Set(const VirtualPath& source, const std::vector<std::string>& aliases) {
  const std::unique_lock lock(mutex_);
  if (const auto old = by_source_.extract(source)) {
    for (const VirtualPath& path : old.mapped()) {
      by_folded_path_[Folded(path.Text())].erase({path, source});
      names_.Remove(path);
    }
  }
  for (const std::string& alias : aliases) {
    const std::optional<VirtualPath> path = VirtualPath::Parse(alias);
    if (!path) continue;
    by_source_[source].push_back(*path);
    by_folded_path_[Folded(path->Text())].emplace(*path, source);
    names_.Add(*path);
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

std::map<VirtualPath, VirtualPath> FormerPaths::SpelledLike(const VirtualPath& path) const {
  const std::shared_lock lock(mutex_);
  const auto found = by_folded_path_.find(Folded(path.Text()));
  if (found == by_folded_path_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

NearestFiles FormerPaths::Nearest(const VirtualPath& folder, std::string_view written,
                                  const ModelFolders& models) const {
  const std::unique_lock lock(mutex_);
  return names_.Nearest(folder, written, models);
}

}  // namespace galley
