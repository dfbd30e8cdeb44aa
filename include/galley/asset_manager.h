// Loads cooked assets in a game. Link galley::runtime, which needs neither exceptions nor RTTI.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// One asset in memory. Copies share the bytes, which stay until the last copy goes.
class Asset {
 public:
  AssetId Id() const { return data_->id; }
  std::string_view Name() const { return data_->name; }
  const Kind& GetKind() const { return data_->kind; }
  ByteSpan Data() const { return data_->bytes; }

  /// What each reference slot in the cooked bytes resolves to: a mesh's materials, a material's textures.
  std::span<const AssetId> Dependencies() const { return data_->dependencies; }

  /// A typed view such as TextureView, MeshView or MaterialView. It lasts as long as the bytes do.
  template <typename View>
  Result<View> As() const {
    if (GetKind().Name() == View::kKind) return View::Open(Data());
    return Error{ErrorCode::kInvalid,
                 data_->name + " is a " + GetKind().Name() + ", not a " + std::string(View::kKind)};
  }

 private:
  friend class AssetManager;
  struct Loaded {
    AssetId id;
    std::string name;
    Kind kind;
    std::vector<AssetId> dependencies;
    Bytes bytes;
  };
  explicit Asset(std::shared_ptr<const Loaded> data) : data_(std::move(data)) {}

  std::shared_ptr<const Loaded> data_;
};

class AssetManager {
 public:
  /// `folder` is a cook's output, such as "GameData/desktop", in UTF-8.
  static Result<AssetManager> Open(std::string_view folder);

  AssetManager(AssetManager&& other) noexcept;
  AssetManager& operator=(AssetManager&& other) noexcept;
  ~AssetManager();

  /// Reads an asset and checks it against its hash, or shares it if it is already in memory. Any thread.
  Result<Asset> Load(AssetId id);
  Result<Asset> Load(AssetName name);

 private:
  class State;
  explicit AssetManager(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace galley
