// The pak codec for GPU blocks. An input is a tile's encoding, its columns and its rows, a byte each, and
// then the rest.
#include <zstd.h>

#include "codecs/astc_blocks.h"
#include "codecs/pictures.h"
#include "codecs/rdo.h"
#include "codecs/tile_encoder.h"
#include "formats/blocks/tile_decoder.h"
#include "fuzz/targets/checks.h"
#include "fuzz/targets/target.h"

namespace galley::fuzz {
namespace {

constexpr std::size_t kLayoutSize = 3;

TileLayout LayoutIn(ByteSpan input) {
  return {static_cast<BlockEncoding>(input[0]), input[1], input[2]};
}

std::optional<Bytes> DecodeBlockTile(const TileLayout& tile, ByteSpan stored) {
  static const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(), &ZSTD_freeDCtx);
  Bytes blocks(tile.Size());
  if (!TileDecoder(ActiveLaneTarget()).Decode(tile, stored, *zstd, blocks)) return std::nullopt;
  return blocks;
}

bool RunStoredTile(ByteSpan input) {
  return input.size() > kLayoutSize && DecodeBlockTile(LayoutIn(input), input.subspan(kLayoutSize));
}

/// The rest of the input is blocks, which must come back as they went in.
bool RunTileRoundTrip(ByteSpan input) {
  if (input.size() <= kLayoutSize) return false;
  const TileLayout tile = LayoutIn(input);
  const ByteSpan blocks = input.subspan(kLayoutSize);
  if (!HasModel(tile.encoding) || std::max(tile.columns, tile.rows) > kTileSide ||
      tile.Size() != blocks.size())
    return false;
  const std::optional<Bytes> stored = EncodeTile(tile, blocks);
  if (stored)
    Require(DecodeBlockTile(tile, *stored) == Bytes(blocks.begin(), blocks.end()),
            "a tile decodes to its blocks");
  return stored.has_value();
}

Bytes SeedBlocks(const TileLayout& tile) {
  if (IsAstc(tile.encoding)) return test::MixedAstcBlocks(tile);
  Image picture = test::Patchwork({4 * tile.columns, 4 * tile.rows});
  // The third row of blocks repeats the first.
  std::ranges::copy(picture.Pixels().first(16 * tile.columns), picture.Row(8).begin());
  const std::optional<BlockFormat> format = RdoFormatOf(tile.encoding);
  Bytes blocks = test::Encode(format.value_or(BlockFormat::kBc7), Quality::kNormal, picture);
  // Any bytes are BC6H if they start with a mode that is not reserved.
  for (std::size_t at = 0; !format && at < blocks.size(); at += 16)
    blocks[at] = static_cast<std::uint8_t>(at / 16 % 8 * 3 % 16);
  return blocks;
}

std::vector<Bytes> TileSeeds(bool is_stored) {
  constexpr Extent kSize = {4, 3};
  std::vector<Bytes> seeds;
  for (std::uint8_t number = 1; HasModel(static_cast<BlockEncoding>(number)); ++number) {
    const TileLayout tile = {static_cast<BlockEncoding>(number), kSize.width, kSize.height};
    const Bytes blocks = SeedBlocks(tile);
    Bytes& seed = seeds.emplace_back(is_stored ? EncodeTile(tile, blocks).value_or(Bytes()) : blocks);
    seed.insert(seed.begin(), {number, kSize.width, kSize.height});
  }
  return seeds;
}

}  // namespace

std::vector<Target> BlockTileTargets() {
  return {{"block_tile", RunStoredTile, [] { return TileSeeds(true); }, true},
          {"block_tile_round_trip", RunTileRoundTrip, [] { return TileSeeds(false); }}};
}

}  // namespace galley::fuzz
