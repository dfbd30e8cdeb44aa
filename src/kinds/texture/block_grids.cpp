#include "kinds/texture/block_grids.h"

#include "formats/texture/ktx2.h"
#include "kinds/texture/block_format.h"

namespace galley {

BlockContent ContentOf(TextureUsage usage) {
  if (usage == TextureUsage::kNormal) return BlockContent::kNormals;
  return usage == TextureUsage::kData ? BlockContent::kData : BlockContent::kColor;
}

std::vector<BlockGrid> FindBlockGrids(ByteSpan ktx2, ByteSize start) {
  const Result<TextureView> texture = TextureView::Open(ktx2);
  if (!texture || InfoOf(texture->Format()).block_side == 1) return {};
  const TextureFormatInfo& info = InfoOf(texture->Format());
  BlockGrid grid = {.encoding = BlockEncodingOf(info.format), .block_size = info.block_size};
  if (HasRdo(info.format))
    grid.content = ContentOf(ParseUsage(Ktx2Usage(ktx2)).value_or(TextureUsage::kColor));

  std::vector<BlockGrid> grids;
  for (std::uint32_t level = texture->MipCount(); level-- > 0;) {
    const TextureMip first = texture->Mip(level);
    const std::uint32_t rows = (first.height + info.block_side - 1) / info.block_side;
    grid.columns = (first.width + info.block_side - 1) / info.block_side;
    // Small layers and faces count as one tall image, which fills the codec's lanes and has one header.
    // ASTC's model has no lanes, and `rdo` counts on it to start afresh with each image that is large enough
    // for a tile.
    const bool is_small =
        IsAstc(grid.encoding) ? grid.columns * rows < kFewestBlocksInTile : rows < kTileLanes;
    const std::uint32_t joined = is_small ? texture->SliceCount() : 1;
    grid.rows = rows * joined;
    for (std::uint32_t image = 0; image < texture->SliceCount(); image += joined) {
      grid.start =
          start + ByteSize{static_cast<std::uint64_t>(texture->Mip(level, image).bytes.data() - ktx2.data())};
      grids.push_back(grid);
    }
  }
  return grids;
}

}  // namespace galley
