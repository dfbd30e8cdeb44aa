// An exporter reads a kind's cooked bytes back, for `galley info`, `galley export` and the dashboard.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>

#include "galley/asset_id.h"
#include "galley/bytes.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

/// A copy of another asset of the same cook.
struct LibraryAsset {
  std::string name;
  Bytes bytes;                 ///< The asset's cooked bytes.
  std::vector<AssetId> slots;  ///< The id that each of its reference slots resolves to.
};

/// Gives the other assets of a cook to an export that includes them, as a mesh's includes its textures.
class AssetLibrary {
 public:
  virtual ~AssetLibrary() = default;

  virtual Result<LibraryAsset> Read(AssetId id) const = 0;

  /// Returns the assets of `kind` that refer to `id`, sorted by name.
  virtual std::vector<AssetId> UsersOf(AssetId id, std::string_view kind) const = 0;
};

/// The asset to describe or export. It is valid only for the call.
struct CookedAsset {
  ByteSpan bytes;
  std::span<const AssetId> slots;        ///< The id that each reference slot resolves to.
  const AssetLibrary* others = nullptr;  ///< Only `Exporter::Export` is given the other assets.
};

/// What `galley export` was asked for.
struct ExportOptions {
  std::string extension;  ///< The output file's extension, in lower case and without the dot.
  std::uint32_t mip = 0;
  std::uint32_t lod = 0;
  std::string variant;  ///< A shader's keywords, written as "K=V,K=V".
};

/// Two pictures of one size, which show how much of its source a cooked asset has kept.
struct SourceComparison {
  std::uint32_t width = 0;  ///< The size of the asset itself, in pixels.
  std::uint32_t height = 0;
  bool is_shrunk = false;      ///< True if the pictures are smaller than the asset.
  std::string channels;        ///< The channels that were compared: "R", "RG", "RGB" or "RGBA".
  std::optional<double> psnr;  ///< The peak signal-to-noise ratio in decibels. Identical pictures have none.
  Bytes source_png;
  Bytes cooked_png;
};

/// An exporter must keep no state, because one object serves every thread.
class Exporter {
 public:
  virtual ~Exporter() = default;

  /// Returns a JSON object with the facts that `galley info` and the dashboard show for this kind. `info`
  /// keeps its own value for a key that every asset has, such as "name" or "size".
  virtual Result<nlohmann::ordered_json> Describe(const CookedAsset& asset) const = 0;

  /// Returns the bytes of an ordinary file. If the extension does not suit the kind, it returns
  /// `ErrorCode::kUnsupported`, with help that lists the extensions that do.
  virtual Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const = 0;

  /// `Compare` draws a cooked asset beside the product that it was cooked from, for the dashboard. `context`
  /// has the settings of that cook. It is called only if `CanCompare` returns true.
  virtual bool CanCompare() const { return false; }
  virtual Result<SourceComparison> Compare(ByteSpan /*product*/, ByteSpan /*cooked*/,
                                           JobContext& /*context*/) const {
    return Error{ErrorCode::kUnsupported, "it cannot be compared with its source"};
  }

  /// Returns `SourceComparison::psnr` for `galley info`. Override this if it is quicker without the pictures.
  virtual Result<std::optional<double>> MeasurePsnr(ByteSpan product, ByteSpan cooked,
                                                    JobContext& context) const {
    const Result<SourceComparison> comparison = Compare(product, cooked, context);
    if (!comparison) return comparison.GetError();
    return comparison->psnr;
  }
};

}  // namespace galley
