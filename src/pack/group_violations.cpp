#include "pack/group_violations.h"

#include <fmt/core.h>

#include <set>

namespace galley {
namespace {

constexpr std::size_t kLongestChainShown = 16;

class ReferenceChains {
 public:
  explicit ReferenceChains(std::span<const ShippedAsset> shipped) {
    for (const ShippedAsset& each : shipped) by_id_[each.asset.id] = &each;
    for (const ShippedAsset& user : shipped) {
      for (const AssetId id : user.asset.dependencies.first(user.asset.LoadedCount())) {
        if (At(id).group == user.group) users_.try_emplace(id, user.asset.id);
      }
    }
    for (const ShippedAsset& each : shipped) {
      if (each.moved_for) users_[each.asset.id] = *each.moved_for;
    }
  }

  const ShippedAsset& At(AssetId id) const { return *by_id_.at(id); }

  /// The names on one chain of required references that ends with `id`, as in "a.level -> b.material".
  std::string EndingWith(AssetId id) const {
    std::string chain(At(id).asset.name);
    std::size_t length = 1;
    for (auto user = users_.find(id); user != users_.end(); user = users_.find(user->second)) {
      if (++length > kLongestChainShown) return "... -> " + chain;
      chain = fmt::format("{} -> {}", At(user->second).asset.name, chain);
    }
    return chain;
  }

 private:
  std::unordered_map<AssetId, const ShippedAsset*> by_id_;
  std::unordered_map<AssetId, AssetId> users_;  ///< For each asset, one that requires it.
};

}  // namespace

std::vector<Diagnostic> FindGroupViolations(std::span<const ShippedAsset> shipped,
                                            const PackOptions& options) {
  std::vector<Diagnostic> violations;
  if (options.groups.size() == 1) return violations;
  const ReferenceChains chains(shipped);
  std::set<std::pair<std::string_view, AssetId>> reported;
  for (const ShippedAsset& user : shipped) {
    for (const AssetId id : user.asset.dependencies.first(user.asset.LoadedCount())) {
      const ShippedAsset& target = chains.At(id);
      if (target.group == kMainGroupIndex || target.group == user.group ||
          !reported.emplace(user.asset.source, id).second)
        continue;
      violations.push_back(
          {Severity::kError, std::string(user.asset.source), 0,
           fmt::format(
               "ships in the group {}, but requires {} from the group {}, which a player may lack: {} -> {}",
               options.groups[user.group].name, target.asset.name, options.groups[target.group].name,
               chains.EndingWith(user.asset.id), target.asset.name),
           "refer to it with stream:, or put both in one group; " + HowToAllowMove(target.asset.source)});
    }
  }
  return violations;
}

std::string HowToAllowMove(std::string_view source) {
  return fmt::format(
      R"(to give it to every player, add "{}" to may_move_to_main under [pack] in galley.toml)", source);
}

}  // namespace galley
