#include "codecs/rdo.h"

#include <gmock/gmock.h>

#include "base/hash.h"
#include "codecs/pictures.h"
#include "codecs/simd.h"
#include "codecs/tile_encoder.h"

namespace galley {
namespace {

using namespace test;

Bytes EncodeWithRdo(BlockFormat format, int level, const Image& image, Quality quality = Quality::kNormal) {
  if (level == 0) return Encode(format, quality, image);
  Bytes blocks(image.Size().InBlocks().Area() * BlockSize(format));
  EncodeTileWithRdo(format, quality, {level}, image, blocks);
  return blocks;
}

Image AfterRdo(BlockFormat format, int level, const Image& image) {
  return DecodeBlocks(format, EncodeWithRdo(format, level, image), image.Size());
}

std::size_t ShippedSize(BlockFormat format, int level, const Image& image) {
  const Extent size = image.Size().InBlocks();
  return EncodeTile({EncodingOf(format), size.width, size.height}, EncodeWithRdo(format, level, image))
      .value()
      .size();
}

class Rdo : public testing::TestWithParam<BlockFormat> {
 protected:
  void TearDown() override { CapSimd(SimdLevel::kAvx512); }

  static int Channels() {
    return GetParam() == BlockFormat::kBc4   ? 1
           : GetParam() == BlockFormat::kBc5 ? 2
           : GetParam() == BlockFormat::kBc1 ? 3
                                             : 4;
  }
  static double ErrorAt(int level, const Image& image) {
    return MeanSquaredError(image, AfterRdo(GetParam(), level, image), Channels());
  }
};

TEST_P(Rdo, AHigherLevelIsSmallerAndHasMoreError) {
  const Image image = Landscape({130, 126});
  const std::array sizes = {ShippedSize(GetParam(), 0, image), ShippedSize(GetParam(), 40, image),
                            ShippedSize(GetParam(), 100, image)};
  EXPECT_LT(sizes[1], sizes[0] * 19 / 20);
  EXPECT_LT(sizes[2], sizes[1] * 9 / 10);
  EXPECT_LT(ErrorAt(40, image), ErrorAt(100, image));
  EXPECT_LT(ErrorAt(100, image), 50);
}

TEST_P(Rdo, TheLowestLevelIsAsGoodAsNone) {
  for (const Image& image : {Landscape({64, 64}), Patchwork({62, 66})})
    EXPECT_LT(ErrorAt(1, image), ErrorAt(0, image) * 1.05);
}

TEST_P(Rdo, ASmoothSkyGetsNoBands) {
  const Image sky = MakeImage({128, 128}, [](std::uint32_t x, std::uint32_t y) {
    return MakePixel(60 + y / 5, 110 + (x + 2 * y) / 9, 230 - y / 7);
  });
  EXPECT_LT(ErrorAt(50, sky), ErrorAt(0, sky) + 0.25);
}

TEST_P(Rdo, TheBytesAreTheSameOnEveryInstructionSet) {
  for (const Image& image : {Landscape({24, 136}), Patchwork({40, 24})}) {
    const Bytes blocks = EncodeWithRdo(GetParam(), 35, image);
    for (const SimdLevel level : {SimdLevel::kScalar, SimdLevel::kAvx2, SimdLevel::kAvx512}) {
      CapSimd(level);
      EXPECT_EQ(EncodeWithRdo(GetParam(), 35, image), blocks) << ActiveSimdName();
    }
  }
}

TEST_P(Rdo, RepeatsStayRepeats) {
  const Image one = Landscape({64, 64});
  const Image many =
      MakeImage({192, 128}, [&](std::uint32_t x, std::uint32_t y) { return one.Row(y % 64)[x % 64]; });
  EXPECT_LT(ShippedSize(GetParam(), 40, many), ShippedSize(GetParam(), 0, many) * 21 / 20);
}

INSTANTIATE_TEST_SUITE_P(Formats, Rdo,
                         testing::Values(BlockFormat::kBc1, BlockFormat::kBc3, BlockFormat::kBc4,
                                         BlockFormat::kBc5, BlockFormat::kBc7));

TEST(RdoAlpha, OpaqueAndClearBlocksStaySoAndACutOutKeepsItsOutline) {
  const Image colors = Landscape({128, 128});
  const Image leaf = MakeImage(colors.Size(), [&](int x, int y) {
    const int inside = 2500 - (x - 64) * (x - 64) - (y - 64) * (y - 64);
    return (colors.Row(y)[x] & 0xffffffU) | static_cast<Pixel>(std::clamp(inside, 0, 255)) << 24U;
  });
  for (const BlockFormat format : {BlockFormat::kBc3, BlockFormat::kBc7}) {
    const Image plain = AfterRdo(format, 0, leaf);
    const Image lossy = AfterRdo(format, 100, leaf);
    int moved = 0;
    for (std::uint32_t y = 0; y < 128; ++y) {
      for (std::uint32_t x = 0; x < 128; ++x) {
        const int alpha = ChannelOf(leaf.Row(y)[x], 3);
        const int after = ChannelOf(lossy.Row(y)[x], 3);
        const Image block = leaf.Cut(x / 4 * 4, y / 4 * 4, {4, 4});
        if (std::ranges::all_of(block.Pixels(), [&](Pixel pixel) { return ChannelOf(pixel, 3) == alpha; })) {
          ASSERT_EQ(after, alpha) << x << ' ' << y;
        }
        moved += static_cast<int>((after < 128) != (alpha < 128)) -
                 static_cast<int>((ChannelOf(plain.Row(y)[x], 3) < 128) != (alpha < 128));
      }
    }
    EXPECT_LE(moved, 8);
  }
}

TEST(RdoAlpha, OpaqueBc3UsesOnlyAnEndOfItsRampSoThatNoGpuRoundsItDown) {
  const Bytes blocks = EncodeWithRdo(BlockFormat::kBc3, 25, Landscape({128, 128}));
  for (std::size_t at = 0; at < blocks.size(); at += 16) {
    ASSERT_EQ(blocks[at], 255);
    ASSERT_THAT(ByteSpan(blocks).subspan(at + 2, 6), testing::Each(0)) << at / 16;
  }
}

TEST(RdoNormals, KeepAFaintGrain) {
  const Image grain = MakeImage({64, 64}, [random = std::minstd_rand(1)](int /*x*/, int /*y*/) mutable {
    const Pixel red = 125 + random() % 7;
    return MakePixel(red, 125 + random() % 7, 255);
  });
  const Image flat = MakeImage(grain.Size(), [](int /*x*/, int /*y*/) { return MakePixel(128, 128, 255); });
  Bytes blocks(16 * grain.Size().InBlocks().Area());
  EncodeTileWithRdo(BlockFormat::kBc5, Quality::kNormal, {50, BlockContent::kNormals}, grain, blocks);
  EXPECT_LT(MeanSquaredError(grain, DecodeBlocks(BlockFormat::kBc5, blocks, grain.Size()), 2),
            MeanSquaredError(grain, flat, 2) / 3);
}

// When a change moves this hash, raise the texture cooker's version.
TEST(RdoBytes, ArePinned) {
  Bytes all;
  for (const BlockFormat format : {BlockFormat::kBc3, BlockFormat::kBc5, BlockFormat::kBc7}) {
    for (const Quality quality : {Quality::kFast, Quality::kNormal, Quality::kBest})
      std::ranges::copy(EncodeWithRdo(format, 30, Landscape({48, 40}), quality), std::back_inserter(all));
  }
  EXPECT_EQ(Hash::Of(all).ToString(), "fb051d03d5180d2dfd2eae1ca401ab55");
}

}  // namespace
}  // namespace galley
