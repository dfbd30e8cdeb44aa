#include "view/app/holdings.h"

#include <algorithm>

#include "view/gpu/failure.h"

namespace galley::view {

AssetHandle Holdings::Keep(const AssetHandle& handle) {
  wanted_.insert(handle.Id());
  return held_.try_emplace(handle.Id(), handle).first->second;
}

Result<AssetHandle> Holdings::Hold(const std::string& asset) {
  const std::optional<AssetId> id = AssetId::Parse(asset);
  Result<AssetHandle> handle = assets_.RequestStream(id ? AssetKey(*id) : AssetKey(SpeltName(asset)));
  // One that has been renamed or removed meanwhile stays on show.
  if (const auto known = named_.find(asset);
      !handle && known != named_.end() && held_.contains(known->second))
    return Keep(held_.at(known->second));
  if (!handle)
    return Error{handle.GetError().code, handle.GetError().message,
                 "`galley list` shows the names, and `galley status` what has not cooked"};
  AssetHandle kept = Keep(*handle);
  named_[asset] = kept.Id();
  return kept;
}

AssetHandle Holdings::Hold(const AssetHandle& user, std::uint32_t slot) {
  if (const auto known = held_.find(user.DependencyId(slot)); known != held_.end())
    return Keep(known->second);
  return user.IsReady() ? Keep(Must(user.Dependency(slot))) : AssetHandle();
}

void Holdings::Sweep() {
  std::erase_if(held_, [&](const auto& entry) { return !wanted_.contains(entry.first); });
  wanted_.clear();
}

std::vector<std::uint32_t> Holdings::Revisions() const {
  std::vector<std::uint32_t> revisions;
  for (const auto& [id, handle] : held_) revisions.push_back(handle.IsReady() ? handle.Revision() + 1 : 0);
  return revisions;
}

bool Holdings::IsLoading() const {
  return std::ranges::any_of(held_,
                             [](const auto& entry) { return entry.second.State() == LoadState::kLoading; });
}

void Holdings::AddProblems(Problems& problems) const {
  for (const auto& [id, handle] : held_) {
    if (const std::optional<Error> error = handle.GetError()) problems.insert(TextOf(*error));
    if (const std::optional<std::string> error = handle.CookError()) problems.insert(*error);
  }
}

}  // namespace galley::view
