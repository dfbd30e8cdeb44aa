#include "galley/asset_manager.h"

#include <mutex>
#include <unordered_map>

#include "base/try.h"
#include "formats/mounted_manifest.h"
#include "vfs/mount.h"

namespace galley {
namespace {

Error Unknown(AssetId id) {
  return NotFound("no asset has the id " + id.ToString(), "`galley list` shows what there is");
}

Error Unknown(AssetName name) {
  return NotFound("no asset has the name whose hash is " + std::to_string(name.hash),
                  "`galley list` shows what there is");
}

}  // namespace

class AssetManager::State {
 public:
  explicit State(std::string_view folder) : folder_(folder), mount_(MountFolder(DiskPath(folder_))) {}

  Status ReadManifest() {
    auto manifest = OpenManifestWith(
        [&](std::string_view name) { return mount_->Map(VirtualPath::Trusted(std::string(name))); });
    if (!manifest && manifest.GetError().code == ErrorCode::kNotFound) {
      return NotFound(folder_ + " has no " + std::string(kManifestFile), "run `galley cook` first");
    }
    if (!manifest) return Within(folder_, manifest.GetError());
    const std::lock_guard lock(mutex_);
    manifest_ = *std::move(manifest);
    return {};
  }

  template <typename Key>
  Result<Asset> Load(Key key) {
    Result<Asset> asset = LoadAsListed(key);
    // A cook since the manifest was read may have added the asset, or replaced its file.
    if (!asset && asset.GetError().code == ErrorCode::kNotFound && ReadManifest()) return LoadAsListed(key);
    return asset;
  }

 private:
  template <typename Key>
  Result<Asset> LoadAsListed(Key key) {
    std::unique_lock lock(mutex_);
    const MountedManifest manifest = manifest_;
    const std::optional<ManifestAsset> entry = manifest.view.Find(key);
    if (!entry) return Unknown(key);
    if (auto shared = resident_[entry->id].lock()) return Asset(std::move(shared));
    lock.unlock();

    const std::string name(entry->name);
    Result<FileContent> file = mount_->Read(VirtualPath::Trusted(entry->output.ToString()));
    if (!file) return Within(name, file.GetError());
    if (Hash::Of(file->bytes) != entry->output) {
      return Invalid(name + ": its cooked file " + entry->output.ToString() + " is damaged",
                     "cook the project again");
    }
    const std::vector<AssetId> dependencies(entry->dependencies.begin(), entry->dependencies.end());
    auto loaded = std::make_shared<const Asset::Loaded>(
        Asset::Loaded{entry->id, name, Kind(entry->kind), dependencies, std::move(file->bytes)});
    lock.lock();
    resident_[entry->id] = loaded;
    return Asset(std::move(loaded));
  }

  std::string folder_;
  std::unique_ptr<Mount> mount_;
  std::mutex mutex_;
  MountedManifest manifest_;
  std::unordered_map<AssetId, std::weak_ptr<const Asset::Loaded>> resident_;
};

Result<AssetManager> AssetManager::Open(std::string_view folder) {
  auto state = std::make_unique<State>(folder);
  GALLEY_TRY(state->ReadManifest());
  return AssetManager(std::move(state));
}

AssetManager::AssetManager(std::unique_ptr<State> state) : state_(std::move(state)) {}
AssetManager::AssetManager(AssetManager&& other) noexcept = default;
AssetManager& AssetManager::operator=(AssetManager&& other) noexcept = default;
AssetManager::~AssetManager() = default;

Result<Asset> AssetManager::Load(AssetId id) {
  return state_->Load(id);
}

Result<Asset> AssetManager::Load(AssetName name) {
  return state_->Load(name);
}

}  // namespace galley
