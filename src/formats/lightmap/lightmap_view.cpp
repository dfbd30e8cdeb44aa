#include "formats/lightmap/lightmap_layout.h"

namespace galley {

Result<LightmapView> LightmapView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<lightmap_layout::Header>(bytes, kKind));
  if (!header.ktx2.FitsIn(bytes)) return DamagedFile(kKind);
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(header.ktx2.In(bytes)));
  const auto has_layer = [&](const LightmapRegion& region) { return region.layer < texture.LayerCount(); };
  if (!header.regions.AllAre(bytes, has_layer)) return DamagedFile(kKind);
  return LightmapView(bytes, texture);
}

std::uint32_t LightmapView::RegionCount() const {
  return LoadAt<lightmap_layout::Header>(bytes_, 0).regions.count;
}

LightmapRegion LightmapView::Region(std::uint32_t index) const {
  return LoadAt<lightmap_layout::Header>(bytes_, 0).regions.At(bytes_, index);
}

std::optional<LightmapRegion> LightmapView::FindRegion(ActorId instance) const {
  const std::uint32_t index = LoadAt<lightmap_layout::Header>(bytes_, 0).regions.LowerBound(
      bytes_, [&](const LightmapRegion& region) { return region.instance < instance; });
  return index < RegionCount() && Region(index).instance == instance ? std::optional(Region(index))
                                                                     : std::nullopt;
}

}  // namespace galley
