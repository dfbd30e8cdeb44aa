#include "view/app/techniques.h"

#include <algorithm>

namespace galley::view {

vulkan::PipelineSetId Techniques::Require(const std::string& list, const std::vector<AssetHandle>& shaders,
                                          const std::optional<std::string>& keywords) {
  vulkan::PipelineRequest request{.list = Handle<PipelineView>(Own(list + ".pipeline")),
                                  .keywords = keywords};
  // Held so that their errors are shown.
  for (std::uint32_t stage = 0; stage < request.list.DependencyCount(); ++stage)
    holdings_.Hold(request.list, stage);
  std::vector<AssetId> ids = {request.list.Id()};
  for (const AssetHandle& shader : shaders) {
    request.shaders.emplace_back(shader);
    ids.push_back(shader.Id());
  }
  Entry& entry = entries_[{ids, keywords}];
  if (entry.set == vulkan::PipelineSetId::kNone) entry.set = library_.Add(std::move(request));
  entry.is_required = true;
  return entry.set;
}

void Techniques::Sweep() {
  for (auto each = entries_.begin(); each != entries_.end();) {
    const bool is_kept = std::exchange(each->second.is_required, false);
    if (!is_kept) library_.Remove(each->second.set);
    each = is_kept ? std::next(each) : entries_.erase(each);
  }
}

bool Techniques::IsAnyAwaited() const {
  return library_.IsBusy() && std::ranges::any_of(entries_, [&](const auto& each) {
           return library_.Find(each.second.set) == nullptr && !library_.GetError(each.second.set);
         });
}

void Techniques::AddProblems(Problems& problems) const {
  for (const auto& [key, entry] : entries_) {
    if (const std::optional<Error> error = library_.GetError(entry.set)) problems.insert(TextOf(*error));
  }
}

}  // namespace galley::view
