#include <gmock/gmock.h>

#include "base/hash.h"
#include "codecs/astc/rdo.h"
#include "codecs/pictures.h"
#include "codecs/simd.h"
#include "codecs/tile_encoder.h"

namespace galley {
namespace {

using namespace test;

class AstcRdo : public testing::TestWithParam<std::uint32_t> {
 protected:
  struct Outcome {
    Bytes blocks;
    std::size_t shipped_size = 0;
    Image pixels;
  };

  void TearDown() override { CapSimd(SimdLevel::kAvx512); }

  Extent Blocks(std::uint32_t columns, std::uint32_t rows) const { return {side * columns, side * rows}; }

  Outcome EncodeAt(int level, const Image& image, AstcChannels channels = AstcChannels::kRgba) const {
    const TileLayout tile = {AstcEncodingOf(side), (image.Size().width + side - 1) / side,
                             (image.Size().height + side - 1) / side};
    const AstcEncoding encoding = {side, Quality::kNormal, channels};
    const BlockContent content =
        channels == AstcChannels::kRgba ? BlockContent::kColor : BlockContent::kNormals;
    Bytes blocks(tile.Size());
    level == 0 ? EncodeAstc(encoding, {&image, 1}, 0, blocks)
               : EncodeAstcTileWithRdo(encoding, {level, content}, image, blocks);
    return {blocks, EncodeTile(tile, blocks).value().size(),
            PixelsOfAstcTile(tile, blocks).Cut(0, 0, image.Size())};
  }

  double ErrorAt(int level, const Image& image) const {
    return MeanSquaredError(image, EncodeAt(level, image).pixels, 4);
  }

  std::uint32_t side = GetParam();
};

TEST_P(AstcRdo, AHigherLevelIsSmallerAndHasMoreError) {
  const Image image = Landscape({130, 126});
  const std::array outcomes = {EncodeAt(0, image), EncodeAt(50, image), EncodeAt(100, image)};
  EXPECT_LT(outcomes[0].shipped_size, outcomes[0].blocks.size() * 17 / 20);
  EXPECT_LT(outcomes[1].shipped_size, outcomes[0].shipped_size * 19 / 20);
  EXPECT_LT(outcomes[2].shipped_size, outcomes[1].shipped_size * 19 / 20);
  EXPECT_LT(MeanSquaredError(image, outcomes[1].pixels, 4), MeanSquaredError(image, outcomes[2].pixels, 4));
  EXPECT_LT(MeanSquaredError(image, outcomes[2].pixels, 4), 50);
}

TEST_P(AstcRdo, TheLowestLevelIsAsGoodAsNone) {
  for (const Image& image : {Landscape({64, 64}), Patchwork({62, 66})})
    EXPECT_LT(ErrorAt(1, image), ErrorAt(0, image) * 1.05);
}

TEST_P(AstcRdo, ASmoothSkyGetsNoBands) {
  const Image sky = MakeImage({128, 128}, [](std::uint32_t x, std::uint32_t y) {
    return MakePixel(60 + y / 5, 110 + (x + 2 * y) / 9, 230 - y / 7);
  });
  EXPECT_LT(ErrorAt(50, sky), ErrorAt(0, sky) + 0.25);
}

TEST_P(AstcRdo, TheBytesAreTheSameOnEveryInstructionSet) {
  const Image image = Patchwork({40, 48});
  const Bytes blocks = EncodeAt(35, image).blocks;
  for (const SimdLevel level : {SimdLevel::kScalar, SimdLevel::kAvx2}) {
    CapSimd(level);
    EXPECT_EQ(EncodeAt(35, image).blocks, blocks) << ActiveSimdName();
  }
}

TEST_P(AstcRdo, RepeatsStayRepeats) {
  const Image one = Landscape(Blocks(8, 8));
  const Image many = MakeImage(Blocks(24, 16), [&](std::uint32_t x, std::uint32_t y) {
    return one.Row(y % (8 * side))[x % (8 * side)];
  });
  EXPECT_LT(EncodeAt(40, many).shipped_size, EncodeAt(0, many).shipped_size * 21 / 20);
}

TEST_P(AstcRdo, OpaqueAndClearBlocksStaySoAndSolidBlocksAreExact) {
  const Image colors = Landscape(Blocks(12, 12));
  // The kinds of block are opaque, clear, of varying alpha, and solid, and each has the others as neighbours.
  const auto kind_at = [&](std::uint32_t x, std::uint32_t y) { return (x / side + 2 * (y / side)) % 4; };
  const Image image = MakeImage(colors.Size(), [&](std::uint32_t x, std::uint32_t y) {
    const Pixel color = colors.Row(y)[x] & 0xffffffU;
    return std::array{color | 0xff000000U, color, color | (252 + x % 4) << 24U,
                      MakePixel(100 + x / side, 110, 90, 254)}[kind_at(x, y)];
  });
  const Image lossy = EncodeAt(100, image).pixels;
  for (std::uint32_t y = 0; y < image.Size().height; ++y) {
    for (std::uint32_t x = 0; x < image.Size().width; ++x) {
      const Pixel kept = std::array{0xff000000U, 0xff000000U, 0U, ~0U}[kind_at(x, y)];
      ASSERT_EQ(lossy.Row(y)[x] & kept, image.Row(y)[x] & kept) << x << ' ' << y;
    }
  }
}

TEST_P(AstcRdo, TwoChannelsAreKeptAsGrayAndAlpha) {
  const Image image = Landscape({96, 96});
  const Image stored = MakeImage(image.Size(), [&](std::uint32_t x, std::uint32_t y) {
    const std::uint32_t red = ChannelOf(image.Row(y)[x], 0);
    return MakePixel(red, red, red, ChannelOf(image.Row(y)[x], 1));
  });
  const Outcome plain = EncodeAt(0, image, AstcChannels::kRedGreen);
  const Outcome lossy = EncodeAt(100, image, AstcChannels::kRedGreen);
  EXPECT_LT(lossy.shipped_size, plain.shipped_size);
  EXPECT_LT(MeanSquaredError(stored, lossy.pixels, 4), MeanSquaredError(stored, plain.pixels, 4) + 10);
}

INSTANTIATE_TEST_SUITE_P(Sides, AstcRdo, testing::Values(4U, 5U, 6U, 8U));

// When a change moves this hash, raise the texture cooker's version.
TEST(AstcRdoBytes, ArePinned) {
  Bytes all(2 * 16 * 8 * 8);
  EncodeAstcTileWithRdo({6}, {50}, Landscape({48, 48}), std::span(all).first(all.size() / 2));
  EncodeAstcTileWithRdo({4}, {50}, Patchwork({32, 32}), std::span(all).last(all.size() / 2));
  EXPECT_EQ(Hash::Of(all).ToString(), "08f53709d58705d5a4ae2bb2e18e19d1");
}

}  // namespace
}  // namespace galley
