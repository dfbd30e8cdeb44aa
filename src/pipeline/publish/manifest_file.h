// The manifest that the pipeline is writing: the mapped base, and the changes since. One thread at a time.
#pragma once

#include <map>
#include <unordered_set>

#include "formats/mounted_manifest.h"
#include "pipeline/files/stamp.h"
#include "pipeline/publish/manifest_changes.h"
#include "vfs/mount.h"

namespace galley {

Result<MountedManifest> OpenManifest(const Mount& game_data);

enum class ManifestForm : std::uint8_t {
  kAny,     ///< A small overlay where that will do, so that a save costs the same in a project of any size.
  kFolded,  ///< One file.
};

class ManifestFile {
 public:
  explicit ManifestFile(Mount& game_data) : mount_(game_data) {}

  /// Reads what is on disk. One that is missing or damaged counts as empty.
  void Load();

  /// An asset that is removed stays, as `Standing::kRetained`, for as long as another refers to it.
  void Apply(ManifestChanges changes);

  /// Does nothing if the files already say the same.
  Status Write(ManifestForm form);

  /// Whether the files on disk are still those last read or written.
  bool IsIntact() const;

  /// Identifies what is on disk.
  Hash Digest() const;

  /// Visits each asset, in the order of their ids, with all changes applied.
  void ForEach(const auto& visit) const {
    auto change = changed_.begin();
    const auto take_change = [&] {
      if (change->second) visit(change->second->View());
      ++change;
    };
    for (std::size_t row = 0; row < base_.Count(); ++row) {
      const ManifestAsset asset = base_.At(row);
      while (change != changed_.end() && change->first < asset.id) take_change();
      change != changed_.end() && change->first == asset.id ? take_change() : visit(asset);
    }
    while (change != changed_.end()) take_change();
  }

  /// Moves on whenever the assets may have changed.
  std::uint64_t Revision() const { return revision_; }

  /// About how many assets there are.
  std::size_t SizeHint() const { return base_.Count() + changed_.size(); }

  /// How many assets belong to a source.
  std::size_t OwnedCount() const;

  std::optional<ManifestAsset> Find(AssetId id) const;

 private:
  void Put(OwnedAsset asset);
  void DropUnneeded();
  Status Fold();
  Status WriteOverlay();
  std::array<Stamp, 2> StampsOnDisk() const;

  Mount& mount_;
  ManifestView base_;
  std::shared_ptr<const void> base_bytes_;
  std::map<AssetId, std::optional<OwnedAsset>> changed_;  ///< Against the base. Nothing means removed.
  std::unordered_set<AssetId> retained_;
  Hash overlay_checksum_;
  std::array<Stamp, 2> stamps_{};
  std::uint64_t revision_ = 0;
  bool unwritten_ = false;
};

}  // namespace galley
