#include "formats/tile_grid/tile_grid_layout.h"

namespace galley {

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
