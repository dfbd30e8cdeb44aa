// Reads a kind's cooked bytes back, for `galley info` and `galley export`.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

struct LibraryAsset {
  std::string name;
  Bytes bytes;
  std::vector<AssetId> slots;
};

/// The rest of a cook, for an export that takes in other assets.
class AssetLibrary {
 public:
  virtual ~AssetLibrary() = default;

  virtual Result<LibraryAsset> Read(AssetId id) const = 0;

  /// The assets of `kind` that refer to `id`, in order of name.
  virtual std::vector<AssetId> UsersOf(AssetId id, std::string_view kind) const = 0;
};

struct CookedAsset {
  ByteSpan bytes;
  std::span<const AssetId> slots;  ///< What each reference slot resolves to.
  const AssetLibrary* others = nullptr;
};

struct ExportOptions {
  std::string extension;  ///< In lower case, without the dot.
  std::uint32_t mip = 0;
  std::uint32_t lod = 0;
  std::string variant;  ///< As "K=V,K=V".
};

class Exporter {
 public:
  virtual ~Exporter() = default;

  /// The kind's own keys of `galley info`, as an object.
  virtual Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const = 0;

  /// `ErrorCode::kUnsupported`, naming those that would do, for an extension that does not suit the kind.
  virtual Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const = 0;
};

}  // namespace galley
