// Reads and writes the manifest. manifest_layout.h has the bytes.
#pragma once

#include <cassert>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/manifest_layout.h"

namespace galley {

inline constexpr std::string_view kManifestFile = "assets.manifest";
inline constexpr std::string_view kOverlayFile = "assets.overlay";

/// One asset. The views point into a manifest, or into whatever its writer holds.
struct ManifestAsset {
  AssetId id;
  std::string_view name;
  std::string_view kind;
  std::string_view source;  ///< Empty for a built-in asset.
  Hash source_fingerprint;
  std::uint32_t importer_version = 0;
  Hash output;
  ByteSize size;
  Standing standing = Standing::kCurrent;
  std::span<const AssetName> aliases;
  std::span<const AssetId> dependencies;  ///< The asset in each reference slot.
  std::span<const ManifestSlice> slices;
  InputsDigest inputs{};
  std::uint32_t on_demand_count = 0;
  ByteSpan summary;
  std::string_view failure;

  /// Returns how many dependencies load together with the asset. They come first, and the rest are on demand.
  std::size_t LoadedCount() const { return dependencies.size() - on_demand_count; }

  std::uint32_t SliceCount() const { return slices.empty() ? 1 : static_cast<std::uint32_t>(slices.size()); }

  /// Returns the size of the first `count` slices together. `count` must not exceed `SliceCount()`.
  ByteSize SizeOfFirst(std::uint32_t count) const {
    assert(count <= SliceCount());
    return count == 0 ? ByteSize{} : slices.empty() ? size : slices[count - 1].info.end;
  }
};

/// One manifest file. Holds no bytes of its own.
class ManifestView {
 public:
  /// An empty manifest.
  ManifestView() = default;

  /// Checks the checksum and every offset. `bytes` must be aligned to 8.
  static Result<ManifestView> Open(ByteSpan bytes);

  std::size_t Count() const { return rows_.size(); }
  ManifestAsset At(std::size_t row) const;
  std::optional<ManifestAsset> Find(AssetId id) const;
  std::optional<ManifestAsset> Find(AssetName name) const;
  bool Removes(AssetId id) const;

  std::span<const AssetId> Removals() const { return removals_; }
  const Hash& Checksum() const { return header_.checksum; }
  const Hash& Base() const { return header_.base; }

 private:
  ManifestHeader header_;
  std::span<const ManifestRow> rows_;
  std::span<const ManifestName> names_;
  std::span<const ManifestSlice> slices_;
  std::span<const AssetName> aliases_;
  std::span<const AssetId> dependencies_;
  std::span<const AssetId> removals_;
  std::span<const ManifestNote> notes_;
  std::string_view text_;
};

/// A manifest as seen through an overlay.
struct OverlaidManifest {
  ManifestView base;
  ManifestView overlay;

  std::optional<ManifestAsset> Find(AssetId id) const;
  std::optional<ManifestAsset> Find(AssetName name) const;

  /// Calls `visit` with each asset, in no set order.
  void ForEach(const auto& visit) const {
    for (std::size_t row = 0; row < overlay.Count(); ++row) visit(overlay.At(row));
    for (std::size_t row = 0; row < base.Count(); ++row) {
      const ManifestAsset asset = base.At(row);
      if (!Hides(asset.id)) visit(asset);
    }
  }

  bool Hides(AssetId id) const { return overlay.Removes(id) || overlay.Find(id).has_value(); }
};

/// Returns whether `slices` is a valid table of slices for an asset of `size`.
bool AreValidSlices(std::span<const ManifestSlice> slices, ByteSize size);

/// The same bytes for any order of `assets` and `removals`. An overlay gives its base's checksum.
Bytes WriteManifest(std::vector<ManifestAsset> assets, std::vector<AssetId> removals = {},
                    const Hash& base = {});

}  // namespace galley
