// The bakes that are only tables. bvh_view.cpp has the other.
#include "formats/bake_layouts.h"

namespace galley {

Result<NavMeshView> NavMeshView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<navmesh_layout::Header>(bytes, kKind));
  if (!header.tiles.AllAre(bytes, [&](ByteTable tile) { return tile.FitsIn(bytes); }))
    return DamagedFile(kKind);
  return NavMeshView(bytes);
}

NavMeshParams NavMeshView::Params() const {
  return LoadAt<navmesh_layout::Header>(bytes_, 0).params;
}

std::uint32_t NavMeshView::TileCount() const {
  return LoadAt<navmesh_layout::Header>(bytes_, 0).tiles.count;
}

ByteSpan NavMeshView::Tile(std::uint32_t index) const {
  return LoadAt<navmesh_layout::Header>(bytes_, 0).tiles.At(bytes_, index).In(bytes_);
}

Point NavMeshView::ToDetour(const Point& point) const {
  const Matrix3x4 turn = LoadAt<navmesh_layout::Header>(bytes_, 0).to_detour;
  Point turned{};
  for (std::size_t i = 0; i < 9; ++i) turned[i / 3] += turn[i / 3 * 4 + i % 3] * point[i % 3];
  return turned;
}

Point NavMeshView::FromDetour(const Point& point) const {
  const Matrix3x4 turn = LoadAt<navmesh_layout::Header>(bytes_, 0).to_detour;
  Point turned{};
  for (std::size_t i = 0; i < 9; ++i) turned[i % 3] += turn[i / 3 * 4 + i % 3] * point[i / 3];
  return turned;
}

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

Result<TileGridView> TileGridView::Open(ByteSpan bytes) {
  GALLEY_ASSIGN(const auto header, ReadFileHeader<tile_grid_layout::Header>(bytes, "tile grid"));
  if (!header.tiles.FitsIn(bytes)) return DamagedFile("tile grid");
  return TileGridView(bytes);
}

std::uint32_t TileGridView::TileCount() const {
  return LoadAt<tile_grid_layout::Header>(bytes_, 0).tiles.count;
}

Bounds TileGridView::TileBounds(std::uint32_t index) const {
  return LoadAt<tile_grid_layout::Header>(bytes_, 0).tiles.At(bytes_, index);
}

}  // namespace galley
