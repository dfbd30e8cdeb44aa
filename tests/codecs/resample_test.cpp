#include "codecs/resample.h"

#include <gmock/gmock.h>

#include "codecs/alpha.h"
#include "codecs/pictures.h"

namespace galley {
namespace {

using namespace test;
using testing::Each;

TEST(Resample, FlatColourIsUnchangedForEveryValue) {
  for (std::uint32_t value = 0; value < 256; ++value) {
    const Pixel color = MakePixel(value, 255 - value, value / 2, value * 5 % 256);
    const Image flat = MakeImage({3, 2}, [&](auto, auto) { return color; });
    EXPECT_EQ(Resampled(flat, {1, 1}, {PixelContent::kSrgb, true}).Pixels()[0], color);
  }
}

TEST(Resample, AveragesLightAsTheSrgbFormulaDoes) {
  const auto light = [](double v) {
    return v <= 10.3 ? v / 255 / 12.92 : std::pow((v / 255 + 0.055) / 1.055, 2.4);
  };
  for (std::uint32_t value = 0; value < 256; value += 5) {
    const Image pair =
        MakeImage({2, 1}, [&](std::uint32_t x, auto) { return MakePixel(x == 0 ? 9 : value, 0, 0); });
    const int mean = ChannelOf(Resampled(pair, {1, 1}, {PixelContent::kSrgb}).Pixels()[0], 0);
    EXPECT_LT(light(mean - 0.55), (light(9) + light(value)) / 2);
    EXPECT_GT(light(mean + 0.55), (light(9) + light(value)) / 2);
  }
}

TEST(Resample, RampStaysInPlaceAtAnyRatioAndAcrossTiles) {
  for (const std::uint32_t width : {600U, 601U, 298U}) {
    const Image ramp =
        MakeImage({width, 1}, [&](std::uint32_t x, auto) { return (2 * x + 1) * 125 / width; });
    const Image result = Resampled(ramp, {300, 1}, {});
    for (std::size_t x = 3; x < 297; ++x) {
      ASSERT_NEAR(result.Row(0)[x], (static_cast<double>(x) + 0.5) * 250 / 300 - 0.5, 1)
          << width << " at " << x;
    }
  }
}

TEST(Resample, ColumnsAreFilteredAsRowsAre) {
  const Image row = Patchwork({1101, 1});
  const Image column = MakeImage({1, 1101}, [&](auto, std::uint32_t y) { return row.Pixels()[y]; });
  EXPECT_EQ(MeanSquaredError(Resampled(row, {550, 1}, {}), Resampled(column, {1, 550}, {}), 4), 0);
}

TEST(Resample, KeepsCoarseDetailAndDropsWhatWouldAlias) {
  const auto amplitude = [](double period) {
    const Image wave = MakeImage({240, 1}, [&](std::uint32_t x, auto) {
      return static_cast<Pixel>(std::lround(128 + 100 * std::cos((x - 0.5) * 6.283185307 / period)));
    });
    return std::ranges::max(Resampled(wave, {120, 1}, {.wraps = {true, true}}).Pixels()) - 128;
  };
  // A box filter gives 92 and 31.
  EXPECT_GE(amplitude(8), 97U);
  EXPECT_LE(amplitude(2.5), 2U);
}

TEST(Resample, OnlyWrappingLetsTheFarEdgeIn) {
  const Image image = MakeImage({32, 1}, [](std::uint32_t x, auto) { return x == 31 ? 255U : 0U; });
  EXPECT_GT(Resampled(image, {16, 1}, {.wraps = {true, true}}).Pixels()[0], 20U);
  EXPECT_EQ(Resampled(image, {16, 1}, {.wraps = {false, true}}).Pixels()[0], 0U);
}

TEST(Renormalize, TwoChannelMapKeepsItsXAndY) {
  std::vector<Pixel> pixels(19, MakePixel(204, 128, 0));  // X is 0.6, so Z is 0.8.
  Renormalize(pixels);
  EXPECT_THAT(pixels, Each(testing::AnyOf(MakePixel(204, 128, 229), MakePixel(204, 128, 230))));
}

TEST(MatchCoverage, LeavesAlphaAloneWhenCoverageIsAlreadyRight) {
  AlphaCounts counts{};
  counts[10] = 3;
  counts[200] = 1;
  EXPECT_EQ(Coverage(counts, 0.5), 0.25);
  EXPECT_EQ(MatchCoverage(counts, 0.5, 0.25)[200], 200);
  EXPECT_GE(MatchCoverage(counts, 0.5, 1)[10], 128);
  EXPECT_LT(MatchCoverage(counts, 0.5, 0)[200], 128);
}

}  // namespace
}  // namespace galley
