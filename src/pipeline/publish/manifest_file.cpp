#include "pipeline/publish/manifest_file.h"

#include <algorithm>

namespace galley {
namespace {

// An overlay of this many assets takes about a millisecond to write.
constexpr std::size_t kLargestOverlay = 2000;

VirtualPath PathOf(std::string_view file) {
  return VirtualPath().Child(file);
}

bool SameAsset(const ManifestAsset& a, const ManifestAsset& b) {
  const auto plain = [](const ManifestAsset& x) {
    return std::tie(x.name, x.kind, x.source, x.source_fingerprint, x.importer_version, x.output, x.size,
                    x.standing, x.inputs, x.on_demand_count, x.failure);
  };
  const auto same = [](auto x, auto y) { return std::equal(x.begin(), x.end(), y.begin(), y.end()); };
  return plain(a) == plain(b) && same(a.aliases, b.aliases) && same(a.dependencies, b.dependencies) &&
         same(BytesOf(a.slices), BytesOf(b.slices)) && same(a.summary, b.summary);
}

}  // namespace

Result<MountedManifest> OpenManifest(const Mount& game_data) {
  return OpenManifestWith([&](std::string_view file) { return game_data.Map(PathOf(file)); });
}

void ManifestFile::Load() {
  ++revision_;
  stamps_ = StampsOnDisk();
  const Result<MountedManifest> opened = OpenManifest(mount_);
  const MountedManifest manifest = opened ? *opened : MountedManifest{};
  base_ = manifest.view.base;
  base_bytes_ = manifest.base_mapping;
  const ManifestView& overlay = manifest.view.overlay;
  overlay_checksum_ = overlay.Checksum();
  changed_.clear();
  for (std::size_t row = 0; row < overlay.Count(); ++row)
    changed_[overlay.At(row).id].emplace(overlay.At(row));
  for (const AssetId id : overlay.Removals()) changed_[id].reset();
  retained_.clear();
  ForEach([&](const ManifestAsset& asset) {
    if (asset.standing == Standing::kRetained) retained_.insert(asset.id);
  });
  unwritten_ = !opened;
}

void ManifestFile::Apply(ManifestChanges changes) {
  for (ManifestChange& change : changes) {
    if (auto* asset = std::get_if<OwnedAsset>(&change)) {
      Put(std::move(*asset));
    } else if (std::optional<ManifestAsset> removed = Find(std::get<AssetId>(change))) {
      removed->standing = Standing::kRetained;
      removed->failure = {};
      Put(OwnedAsset(*removed));
    }
  }
  if (changes.empty()) return;
  ++revision_;
  DropUnneeded();
}

std::size_t ManifestFile::OwnedCount() const {
  std::size_t count = base_.Count() - retained_.size();
  for (const auto& [id, asset] : changed_) count = count + (asset ? 1 : 0) - (base_.Find(id) ? 1 : 0);
  return count;
}

std::optional<ManifestAsset> ManifestFile::Find(AssetId id) const {
  const auto change = changed_.find(id);
  if (change == changed_.end()) return base_.Find(id);
  return change->second ? std::optional(change->second->View()) : std::nullopt;
}

void ManifestFile::Put(OwnedAsset asset) {
  const ManifestAsset view = asset.View();
  if (const auto old = Find(view.id); old && SameAsset(*old, view)) return;
  view.standing == Standing::kRetained ? (void)retained_.insert(view.id) : (void)retained_.erase(view.id);
  if (const auto in_base = base_.Find(view.id); in_base && SameAsset(*in_base, view)) {
    changed_.erase(view.id);
  } else {
    changed_.insert_or_assign(view.id, std::move(asset));
  }
  unwritten_ = true;
}

void ManifestFile::DropUnneeded() {
  if (retained_.empty()) return;
  std::unordered_set<AssetId> unneeded = retained_;
  std::vector<AssetId> needed;
  const auto keep_dependencies = [&](const ManifestAsset& asset) {
    for (const AssetId id : asset.dependencies) {
      if (unneeded.erase(id) > 0) needed.push_back(id);
    }
  };
  ForEach([&](const ManifestAsset& asset) {
    if (asset.standing != Standing::kRetained) keep_dependencies(asset);
  });
  while (!needed.empty()) {
    const AssetId id = needed.back();
    needed.pop_back();
    keep_dependencies(Find(id).value());
  }
  for (const AssetId id : unneeded) {
    retained_.erase(id);
    base_.Find(id) ? changed_[id].reset() : (void)changed_.erase(id);
    unwritten_ = true;
  }
}

Status ManifestFile::Write(ManifestForm form) {
  if (!base_bytes_ || changed_.size() > kLargestOverlay ||
      (form == ManifestForm::kFolded && !changed_.empty())) {
    GALLEY_TRY(Fold());
  } else if (changed_.empty()) {
    if (stamps_[1] == Stamp::kNone) return {};
    GALLEY_TRY(mount_.Remove(PathOf(kOverlayFile)));
    overlay_checksum_ = {};
  } else if (unwritten_) {
    GALLEY_TRY(WriteOverlay());
  } else {
    return {};
  }
  unwritten_ = false;
  stamps_ = StampsOnDisk();
  return {};
}

Status ManifestFile::Fold() {
  std::vector<ManifestAsset> assets;
  assets.reserve(SizeHint());
  ForEach([&](const ManifestAsset& asset) { assets.push_back(asset); });
  const auto bytes = std::make_shared<const Bytes>(WriteManifest(std::move(assets)));
  GALLEY_TRY(mount_.Write(PathOf(kManifestFile), *bytes, WriteMode::kReplace));
  GALLEY_ASSIGN(base_, ManifestView::Open(*bytes));
  base_bytes_ = bytes;
  changed_.clear();
  overlay_checksum_ = {};
  return mount_.Remove(PathOf(kOverlayFile));
}

Status ManifestFile::WriteOverlay() {
  std::vector<ManifestAsset> assets;
  std::vector<AssetId> removals;
  for (const auto& [id, asset] : changed_) asset ? assets.push_back(asset->View()) : removals.push_back(id);
  const Bytes bytes = WriteManifest(std::move(assets), std::move(removals), base_.Checksum());
  GALLEY_TRY(mount_.Write(PathOf(kOverlayFile), bytes, WriteMode::kReplace));
  overlay_checksum_ = LoadAt<ManifestHeader>(bytes, 0).checksum;
  return {};
}

bool ManifestFile::IsIntact() const {
  return StampsOnDisk() == stamps_;
}

Hash ManifestFile::Digest() const {
  return HashOfPacked(base_.Checksum(), overlay_checksum_);
}

std::array<Stamp, 2> ManifestFile::StampsOnDisk() const {
  const auto stamp = [&](std::string_view file) {
    const Result<FileInfo> info = mount_.Stat(PathOf(file), Links::kFollow);
    return info ? StampOf(*info) : Stamp::kNone;
  };
  return {stamp(kManifestFile), stamp(kOverlayFile)};
}

}  // namespace galley
