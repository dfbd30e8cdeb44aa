#include <gmock/gmock.h>
#include <zstd.h>

#include "codecs/astc_blocks.h"
#include "codecs/pictures.h"
#include "codecs/rdo.h"
#include "codecs/simd.h"
#include "codecs/tile_encoder.h"
#include "formats/blocks/block_shape.h"
#include "formats/blocks/tile_decoder.h"

namespace galley {
namespace {

using namespace test;

std::optional<Bytes> DecodeTile(const TileLayout& tile, ByteSpan stored,
                                LaneTarget target = BestLaneTarget()) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(), &ZSTD_freeDCtx);
  Bytes blocks(tile.Size());
  if (!TileDecoder(target).Decode(tile, stored, *zstd, blocks)) return std::nullopt;
  return blocks;
}

std::size_t ZstdSize(ByteSpan bytes) {
  Bytes frame(ZSTD_compressBound(bytes.size()));
  return ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 9);
}

/// Blocks of every mode that is not reserved. Some repeat an earlier block, and some are mostly zeros or
/// ones.
Bytes RandomBlocks(const TileLayout& tile) {
  std::mt19937 random(tile.columns);
  Bytes blocks(tile.Size());
  for (std::size_t number = 0; number < tile.Count(); ++number) {
    const std::span block = std::span(blocks).subspan(number * tile.BlockSize(), tile.BlockSize());
    const std::size_t distance =
        std::array<std::size_t, 6>{1, tile.columns, 37, 1 + random() % 500, 0, 0}[random() % 12 % 6];
    if (distance > 0 && distance <= number && random() % 2 == 0) {
      std::ranges::copy_n(block.begin() - static_cast<std::ptrdiff_t>(distance * block.size()),
                          std::ssize(block), block.begin());
      if (random() % 4 == 0) block.back() ^= 0x10U;
      continue;
    }
    do {
      const unsigned evenness = random() % 4;
      for (std::uint8_t& byte : block)
        byte = static_cast<std::uint8_t>(evenness < 2 && random() % 8 != 0 ? 255 * evenness : random());
      if (tile.encoding == BlockEncoding::kBc7)
        block[0] = static_cast<std::uint8_t>((random() | 1U) << random() % 8);
    } while (!FormOf(tile.encoding, block.data()));
  }
  return blocks;
}

Bytes BlocksOf(BlockEncoding encoding, const Image& image) {
  if (const std::optional<BlockFormat> format = RdoFormatOf(encoding))
    return Encode(*format, Quality::kNormal, image);
  HalfImage light(image.Size());
  std::ranges::transform(image.Pixels(), light.Pixels().begin(), [](Pixel pixel) {
    const auto of = [&](int c) { return static_cast<float>(ChannelOf(pixel, c) + 8) / 16; };
    return ToHalves({of(0), of(1), of(2), 1});
  });
  Bytes blocks(image.Size().InBlocks().Area() * 16);
  EncodeBc6h(Quality::kNormal, {&light, 1}, 0, blocks);
  return blocks;
}

class TileCodec : public testing::TestWithParam<BlockEncoding> {
 protected:
  void TearDown() override { CapSimd(SimdLevel::kAvx512); }
};

TEST_P(TileCodec, GivesBackAnyBlocksInATileOfAnySize) {
  for (const Extent size : {Extent{1, 1}, {1, 70}, {31, 33}, {32, 32}, {33, 65}, {128, 3}, {40, 34}}) {
    const TileLayout tile = {GetParam(), size.width, size.height};
    for (const Bytes& blocks :
         {RandomBlocks(tile), BlocksOf(GetParam(), Patchwork({4 * size.width, 4 * size.height}))})
      EXPECT_EQ(DecodeTile(tile, EncodeTile(tile, blocks).value()), blocks)
          << size.width << 'x' << size.height;
  }
}

TEST_P(TileCodec, IsASeventhSmallerThanZstdOnAPicture) {
  const TileLayout tile = {GetParam(), 64, 48};
  const Bytes blocks = BlocksOf(GetParam(), Landscape({256, 192}));
  const Bytes stored = EncodeTile(tile, blocks).value();
  EXPECT_LT(stored.size(), ZstdSize(blocks) * 6 / 7);
  EXPECT_EQ(DecodeTile(tile, stored), blocks);
}

TEST_P(TileCodec, EveryInstructionSetWritesAndReadsTheSameBytes) {
  const TileLayout tile = {GetParam(), 10, 34};
  for (const Bytes& blocks : {RandomBlocks(tile), BlocksOf(GetParam(), Landscape({40, 136}))}) {
    const Bytes stored = EncodeTile(tile, blocks).value();
    for (const SimdLevel level : {SimdLevel::kScalar, SimdLevel::kAvx2, SimdLevel::kAvx512}) {
      CapSimd(level);
      EXPECT_EQ(EncodeTile(tile, blocks), stored) << ActiveSimdName();
      EXPECT_EQ(DecodeTile(tile, stored, ActiveLaneTarget()), blocks) << ActiveSimdName();
    }
  }
}

TEST_P(TileCodec, DamageNeverGivesOtherBlocks) {
  const TileLayout tile = {GetParam(), 8, 8};
  const Bytes blocks = BlocksOf(GetParam(), Patchwork({32, 32}));
  const Bytes stored = EncodeTile(tile, blocks).value();
  for (std::size_t at = 0; at < stored.size(); at += 7) {
    Bytes damaged = stored;
    damaged[at] ^= static_cast<std::uint8_t>(1U << at % 8);
    EXPECT_EQ(DecodeTile(tile, damaged).value_or(blocks), blocks) << at;
    EXPECT_FALSE(DecodeTile(tile, ByteSpan(stored).first(at))) << at;
  }
  EXPECT_FALSE(DecodeTile({GetParam(), 16, 4}, stored));
}

INSTANTIATE_TEST_SUITE_P(Encodings, TileCodec,
                         testing::Values(BlockEncoding::kBc1, BlockEncoding::kBc3, BlockEncoding::kBc4,
                                         BlockEncoding::kBc5, BlockEncoding::kBc6h, BlockEncoding::kBc7));

class AstcTileCodec : public testing::TestWithParam<BlockEncoding> {};

TEST_P(AstcTileCodec, GivesBackAnyBytesInATileOfAnySize) {
  for (const Extent size : {Extent{1, 1}, {1, 70}, {2, 9}, {128, 3}, {40, 34}}) {
    const TileLayout tile = {GetParam(), size.width, size.height};
    for (const Bytes& blocks : {MixedAstcBlocks(tile), Bytes(tile.Size(), 0), Bytes(tile.Size(), 255)})
      EXPECT_EQ(DecodeTile(tile, EncodeTile(tile, blocks).value()), blocks)
          << size.width << 'x' << size.height;
  }
}

TEST_P(AstcTileCodec, DamageNeverGivesOtherBlocks) {
  const TileLayout tile = {GetParam(), 8, 8};
  const Bytes blocks = MixedAstcBlocks(tile);
  const Bytes stored = EncodeTile(tile, blocks).value();
  for (std::size_t at = 0; at < stored.size(); at += 3) {
    Bytes damaged = stored;
    damaged[at] ^= static_cast<std::uint8_t>(1U << at % 8);
    EXPECT_EQ(DecodeTile(tile, damaged).value_or(blocks), blocks) << at;
    EXPECT_FALSE(DecodeTile(tile, ByteSpan(stored).first(at))) << at;
  }
  EXPECT_FALSE(DecodeTile({GetParam(), 16, 4}, stored));
}

TEST_P(AstcTileCodec, RowsThatRepeatCostUnderTwoBitsForEachBlock) {
  const TileLayout few = {GetParam(), 64, 3};
  const Bytes rows = MixedAstcBlocks(few);
  Bytes blocks;
  for (int i = 0; i < 20; ++i) blocks.insert(blocks.end(), rows.begin(), rows.end());
  const TileLayout many = {GetParam(), 64, 60};
  const Bytes stored = EncodeTile(many, blocks).value();
  EXPECT_LT(stored.size(), EncodeTile(few, rows).value().size() + many.Count() / 4);
  EXPECT_EQ(DecodeTile(many, stored), blocks);
}

INSTANTIATE_TEST_SUITE_P(Sides, AstcTileCodec,
                         testing::Values(BlockEncoding::kAstc4x4, BlockEncoding::kAstc5x5,
                                         BlockEncoding::kAstc6x6, BlockEncoding::kAstc8x8));

TEST(TileEncoder, DeclinesATileWithAReservedMode) {
  EXPECT_FALSE(EncodeTile({BlockEncoding::kBc7, 2, 1}, Bytes(32, 0)));
  EXPECT_FALSE(EncodeTile({BlockEncoding::kBc6h, 2, 1}, Bytes(32, 0x13)));
}

TEST(TileEncoder, APatternThatRepeatsCostsLittleMoreThanOneOfIt) {
  const Image one = Landscape({64, 64});
  const Image many =
      MakeImage({256, 256}, [&](std::uint32_t x, std::uint32_t y) { return one.Row(y % 64)[x % 64]; });
  const std::size_t size_of_one =
      EncodeTile({BlockEncoding::kBc7, 16, 16}, BlocksOf(BlockEncoding::kBc7, one)).value().size();
  EXPECT_LT(EncodeTile({BlockEncoding::kBc7, 64, 64}, BlocksOf(BlockEncoding::kBc7, many)).value().size(),
            2 * size_of_one);
}

}  // namespace
}  // namespace galley
