#include "codecs/rdo.h"

#include <vector>

#include "base/byte_io.h"
#include "codecs/block_strip.h"
#include "codecs/rdo_tolerance.h"
#include "codecs/tile_encoder.h"
#include "formats/blocks/block_shape.h"

namespace galley {

/// Blocks from the plain encoder, which the search starts from.
struct RdoSeeds {
  Bytes blocks;
  std::vector<BlockForm> forms;  ///< `unused` is 1 for a block that has no seed of this kind.
};

/// All that the search reads. Each vector goes block by block.
struct RdoTile {
  TileLayout layout;
  Quality quality = Quality::kNormal;
  int channels = 4;
  std::vector<Pixel> pixels;
  std::vector<float> tolerances;

  /// How far back an earlier block with the same pixels is, or zero.
  std::vector<std::int32_t> repeats;

  /// For BC7 there is one of these for each `Bc7Family`, and otherwise only one.
  std::vector<RdoSeeds> seeds;
};

}  // namespace galley

#define GALLEY_LANES_BODY "codecs/rdo_search-inl.h"
#include "formats/blocks/each_target.h"

namespace galley {
namespace {

/// Returns a pixel with all bits set in the channels that the format stores.
Pixel ChannelsOf(BlockFormat format) {
  if (format == BlockFormat::kBc4 || format == BlockFormat::kBc5)
    return MakePixel(255, format == BlockFormat::kBc5 ? 255 : 0, 0, 0);
  return MakePixel(255, 255, 255, format == BlockFormat::kBc1 ? 0 : 255);
}

void AddSeeds(BlockFormat format, const Image& image, RdoTile& tile) {
  const std::size_t block_size = BlockSize(format);
  const std::size_t total = tile.layout.Count();
  tile.seeds.resize(format == BlockFormat::kBc7 ? kBc7FamilyCount : 1);
  Bytes encoded;
  for (std::size_t first = 0; first < total; first += kMaxStripBlocks) {
    const std::size_t count = std::min(kMaxStripBlocks, total - first);
    const std::size_t size = count * block_size;
    encoded.resize(tile.seeds.size() * size);
    if (format == BlockFormat::kBc7) {
      EncodeBc7Families(MakeStrip({&image, 1}, first, count), tile.quality, encoded);
    } else {
      EncodeBlocks(format, tile.quality, {&image, 1}, first, encoded);
    }
    for (std::size_t family = 0; family < tile.seeds.size(); ++family) {
      const ByteSpan blocks = ByteSpan(encoded).subspan(family * size, size);
      tile.seeds[family].blocks.insert(tile.seeds[family].blocks.end(), blocks.begin(), blocks.end());
    }
  }
  for (RdoSeeds& seeds : tile.seeds) {
    seeds.forms.reserve(total);
    for (std::size_t block = 0; block < total; ++block)
      seeds.forms.push_back(
          FormOf(tile.layout.encoding, &seeds.blocks[block * block_size]).value_or(BlockForm{.unused = 1}));
  }
}

}  // namespace

BlockEncoding EncodingOf(BlockFormat format) {
  using enum BlockEncoding;
  return format <= BlockFormat::kBc7
             ? std::array{kBc1, kBc3, kBc4, kBc5, kBc7}[static_cast<std::size_t>(format)]
             : kOther;
}

std::optional<BlockFormat> RdoFormatOf(BlockEncoding encoding) {
  using enum BlockFormat;
  for (const BlockFormat format : {kBc1, kBc3, kBc4, kBc5, kBc7}) {
    if (EncodingOf(format) == encoding) return format;
  }
  return std::nullopt;
}

void EncodeTileWithRdo(BlockFormat format, Quality quality, const RdoGoal& goal, const Image& pixels,
                       std::span<std::uint8_t> out) {
  const Extent size = pixels.Size().InBlocks();
  RdoTile tile = {{EncodingOf(format), size.width, size.height}, quality};
  assert(goal.level > 0 && tile.layout.encoding != BlockEncoding::kOther);
  assert(size.width <= kTileSide && size.height <= kTileSide && out.size() == tile.layout.Size());
  tile.pixels = GatherBlocks(tile.layout, pixels, ChannelsOf(format));
  AddSeeds(format, pixels, tile);
  const bool is_opaque_bc7 =
      format == BlockFormat::kBc7 && std::ranges::min(tile.pixels) >= MakePixel(0, 0, 0);
  tile.channels = is_opaque_bc7 ? 3 : ModesOf(tile.layout.encoding).channels;
  tile.tolerances = MeasureTolerances(tile.layout, tile.pixels, ChannelsOf(format), goal);
  const std::vector<std::uint16_t> repeats = ShareAmongRepeats(tile.layout, tile.pixels, tile.tolerances);
  tile.repeats.assign(repeats.begin(), repeats.end());
  GALLEY_FOR_TARGET(ActiveLaneTarget(), SearchTile)(tile, out.data());
}

}  // namespace galley
