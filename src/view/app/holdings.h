// One handle for each asset on show, which stays the same for as long as that asset does.
#pragma once

#include "galley/asset_manager.h"
#include "view/app/report.h"

namespace galley::view {

class Holdings {
 public:
  explicit Holdings(AssetManager& assets) : assets_(assets) {}

  /// By id or name.
  Result<AssetHandle> Hold(const std::string& asset);

  /// A stale handle if `user` is not ready.
  AssetHandle Hold(const AssetHandle& user, std::uint32_t slot);

  /// Lets go of all that has not been asked for since the last sweep.
  void Sweep();

  /// Changes whenever any of them loads, reloads or gains detail.
  std::vector<std::uint32_t> Revisions() const;

  bool IsLoading() const;
  void AddProblems(Problems& problems) const;
  const std::map<AssetId, AssetHandle>& All() const { return held_; }

 private:
  AssetHandle Keep(const AssetHandle& handle);

  AssetManager& assets_;
  std::map<AssetId, AssetHandle> held_;
  std::map<std::string, AssetId> named_;
  std::set<AssetId> wanted_;
};

}  // namespace galley::view
