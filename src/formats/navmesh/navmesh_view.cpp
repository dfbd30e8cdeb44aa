#include "formats/navmesh/navmesh_layout.h"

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

}  // namespace galley
