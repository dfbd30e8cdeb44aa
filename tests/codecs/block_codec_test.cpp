#include "codecs/block_codec.h"

#include <gmock/gmock.h>

#include <bit>
#include <set>

#include "codecs/alpha.h"
#include "codecs/pictures.h"

namespace galley {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::ElementsAreArray;

TEST(Bc4Decoder, FollowsTheSpecificationsTwoRamps) {
  // The first eight pixels have codes 0 to 7.
  const auto reds = [](std::uint8_t first, std::uint8_t second) {
    const Image image =
        DecodeBlocks(BlockFormat::kBc4, Bytes{first, second, 0x88, 0xc6, 0xfa, 0, 0, 0}, {4, 2});
    std::vector<int> values;
    for (const Pixel pixel : image.Pixels()) values.push_back(ChannelOf(pixel, 0));
    return values;
  };
  EXPECT_THAT(reds(80, 10), ElementsAre(80, 10, 70, 60, 50, 40, 30, 20));
  EXPECT_THAT(reds(10, 60), ElementsAre(10, 60, 20, 30, 40, 50, 0, 255));
}

TEST(BlockEncoder, SolidBlocksAreExactForEveryValue) {
  const Image image = MakeImage({4 * 256, 4}, [](std::uint32_t x, std::uint32_t) {
    return MakePixel(x / 4, 255 - x / 4, x / 4 * 7 % 256, x / 4 * 13 % 256);
  });
  for (const Quality quality : {Quality::kFast, Quality::kNormal}) {
    EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kBc7, quality, image), 4), 0);
    EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kBc5, quality, image), 2), 0);
  }
}

TEST(Bc7Encoder, OpaqueAndClearBlocksKeepTheirAlphaExactly) {
  for (const Pixel alpha : {0U, 255U}) {
    Image image = Patchwork({40, 32});
    // Even values pull the parity bit away from 255, and odd ones away from 0.
    for (Pixel& pixel : image.Pixels()) pixel = (pixel & 0xfefefeU) | (alpha == 0 ? 0x010101U : 0xff000000U);
    for (const Quality quality : kQualities) {
      EXPECT_EQ(CountAlphas(RoundTrip(BlockFormat::kBc7, quality, image).Pixels())[alpha], 40U * 32);
    }
  }
}

TEST(Bc7Encoder, ThreeFlatStripesBeatAnySingleLine) {
  const Image image = MakeImage(
      {4, 4}, [](std::uint32_t, std::uint32_t y) { return 0xff000000U | 0xffU << (y * 3 / 4 * 8); });
  EXPECT_LT(MeanSquaredError(image, RoundTrip(BlockFormat::kBc7, Quality::kFast, image), 4), 4);
}

TEST(Bc7Encoder, BestUsesEveryMode) {
  const Bytes blocks = Encode(BlockFormat::kBc7, Quality::kBest, Patchwork({64, 64}));
  std::set<int> modes;
  for (std::size_t at = 0; at < blocks.size(); at += 16) modes.insert(std::countr_zero(blocks[at]));
  EXPECT_THAT(modes, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST(BlockEncoder, EachQualityHasLessErrorThanTheLast) {
  const Image image = Patchwork({48, 48});
  for (const auto& [format, channels] :
       {std::pair{BlockFormat::kBc7, 4}, {BlockFormat::kBc5, 2}, {BlockFormat::kBc4, 1}}) {
    double last = 65;  // 30 dB.
    for (const Quality quality : kQualities) {
      const double error = MeanSquaredError(image, RoundTrip(format, quality, image), channels);
      EXPECT_LT(error, last) << channels << " channels";
      last = error;
    }
  }
}

TEST(Bc4Encoder, KeepsBlackAndWhiteBesideANarrowRamp) {
  const Image image = MakeImage(
      {4, 4}, [](std::uint32_t x, std::uint32_t y) { return y == 0 ? x % 2 * 255 : 100 + x + y - 1; });
  EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kBc4, Quality::kNormal, image), 1), 0);
}

TEST(BlockEncoder, PartialBlocksArePaddedFromTheEdge) {
  const Image small = Patchwork({6, 5});
  const Image padded = MakeImage(
      {8, 8}, [&](std::uint32_t x, std::uint32_t y) { return small.Row(std::min(y, 4U))[std::min(x, 5U)]; });
  EXPECT_EQ(Encode(BlockFormat::kBc7, Quality::kFast, small),
            Encode(BlockFormat::kBc7, Quality::kFast, padded));
}

TEST(BlockEncoder, BytesDoNotDependOnHowWorkIsSplit) {
  std::vector<Image> images;
  images.push_back(Patchwork({9, 7}));
  images.push_back(Patchwork({200, 168}));  // More blocks than one strip holds.
  for (const BlockFormat format : {BlockFormat::kBc7, BlockFormat::kBc4}) {
    Bytes whole;
    for (const Image& image : images)
      std::ranges::copy(Encode(format, Quality::kNormal, image), std::back_inserter(whole));
    Bytes pieces(whole.size());
    const std::size_t size = BlockSize(format);
    for (std::size_t first = 0, count = 1; first * size < pieces.size(); first += count, count += 9) {
      const auto out = std::span(pieces).subspan(first * size);
      EncodeBlocks(format, Quality::kNormal, images, first, out.first(std::min(out.size(), count * size)));
    }
    EXPECT_THAT(pieces, ElementsAreArray(whole));
  }
}

}  // namespace
}  // namespace galley
