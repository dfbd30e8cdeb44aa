#include "codecs/simd.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/byte_io.h"
#include "base/hash.h"
#include "codecs/channels.h"
#include "codecs/pictures.h"
#include "codecs/png_filters.h"
#include "support/results.h"

namespace galley {
namespace {

using namespace test;

class AtEachLevel : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    CapSimd(ParseSimdLevel(GetParam()).value());
    if (ActiveSimdLevel() != ParseSimdLevel(GetParam())) GTEST_SKIP() << "this CPU lacks " << GetParam();
  }
  void TearDown() override { CapSimd(SimdLevel::kAvx512); }
};

// When a change to a kernel moves these hashes, raise the texture cooker's version.
TEST_P(AtEachLevel, EncodersGiveThePinnedBytes) {
  const Image image = Patchwork({50, 42});
  ByteWriter all;
  for (const BlockFormat format : {BlockFormat::kBc7, BlockFormat::kBc5, BlockFormat::kBc4}) {
    for (const Quality quality : {Quality::kFast, Quality::kNormal, Quality::kBest})
      all.Append(Encode(format, quality, image));
  }
  EXPECT_EQ(Hash::Of(all.View()).ToString(), "a240381f0177a1e4f2f6cd299ed12277");
}

TEST_P(AtEachLevel, OtherFormatsGiveThePinnedBytes) {
  const Image image = Patchwork({50, 42});
  const HalfImage light = LightOf(image);
  ByteWriter all;
  for (const Quality quality : {Quality::kFast, Quality::kNormal, Quality::kBest}) {
    for (const BlockFormat format : {BlockFormat::kBc3, BlockFormat::kEtc2Rgba, BlockFormat::kEacRg})
      all.Append(Encode(format, quality, image));
    Bytes blocks(16 * light.Size().InBlocks().Area());
    EncodeBc6h(quality, {&light, 1}, 0, blocks);
    all.Append(blocks);
  }
  EXPECT_EQ(Hash::Of(all.View()).ToString(), "328e048c7f57b40686889903d093639a");
}

TEST_P(AtEachLevel, AstcGivesThePinnedBytes) {
  const Image image = Patchwork({50, 42});
  const HalfImage light = LightOf(image);
  ByteWriter all;
  for (const Quality quality : kQualities) {
    for (const std::uint32_t side : {4U, 5U, 6U, 8U}) all.Append(Encode({side, quality}, image));
    all.Append(Encode({6, quality, AstcChannels::kRedGreen}, image));
    all.Append(Encode({4, quality}, light));
  }
  EXPECT_EQ(Hash::Of(all.View()).ToString(), "e483a873ee4150cc7910bc34d6017fe9");
}

TEST_P(AtEachLevel, PngFiltersAreUndoneAsByteByByte) {
  std::minstd_rand random(3);
  for (const std::size_t channels : {3U, 4U}) {
    Image image({9, 203});
    const std::size_t stride = 1 + 9 * channels;
    Bytes rows(stride * 203 + 1);
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i] = static_cast<std::uint8_t>((random() >> 8U) % (i % stride == 0 ? 5 : 256));
    UnfilterToPixels(rows, channels, Bytes(9 * sizeof(Pixel)), image.Pixels());
    UnfilterBytes(rows, Bytes(stride - 1), channels);
    for (std::size_t i = 0; i < image.Pixels().size(); ++i) {
      const std::uint8_t* bytes = &rows[i / 9 * stride + 1 + i % 9 * channels];
      ASSERT_EQ(image.Pixels()[i], MakePixel(bytes[0], bytes[1], bytes[2], channels == 4 ? bytes[3] : 255))
          << i;
    }
  }
}

TEST_P(AtEachLevel, FiltersGiveThePinnedBytes) {
  Image image = Patchwork({50, 43});
  ByteWriter all;
  for (const FilterOptions options : {FilterOptions{PixelContent::kSrgb, true, {true, true}},
                                      {PixelContent::kSrgb},
                                      {PixelContent::kNormal},
                                      {PixelContent::kLinear}}) {
    for (const Extent size : {Extent{25, 21}, Extent{52, 44}})
      all.Append(Resampled(image, size, options).View());
    Image half_opaque = Patchwork({50, 60});
    for (Pixel& pixel : half_opaque.Pixels().first(std::size_t{50} * 30)) pixel |= MakePixel(0, 0, 0);
    all.Append(Resampled(half_opaque, {25, 30}, options).View());
  }
  Renormalize(image.Pixels());
  all.Append(image.View());
  EXPECT_EQ(Hash::Of(all.View()).ToString(), "3b9d9b6d9e0d727fcf0ace93abb05774");
}

TEST_P(AtEachLevel, FloatsAreFilteredAsBytesAreAndGiveThePinnedBytes) {
  const Image image = Patchwork({50, 43});
  const FilterOptions options = {PixelContent::kSrgb, true, {true, false}};
  FloatImage smaller({25, 21});
  ResampleTile(ToFloatImage(image), options, 0, smaller);
  const Image expected = Resampled(image, smaller.Size(), options);
  for (std::size_t i = 0; i < 4 * smaller.Size().Area(); ++i)
    ASSERT_NEAR(255 * smaller.Pixels()[i / 4][i % 4], expected.View()[i], 0.51);
  EXPECT_EQ(Hash::Of(smaller.View()).ToString(), "32c93dea1600e83da59bc5c0a432fd18");
}

INSTANTIATE_TEST_SUITE_P(Simd, AtEachLevel, testing::Values("scalar", "sse4", "avx2", "avx512"),
                         [](const auto& level) { return std::string(level.param); });

// These run in a new process, because the variable is first read once in each.
TEST(SimdEnvironment, CapsTheLevelWithoutAnyCall) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      {
        setenv("GALLEY_SIMD", "scalar", 1);
        std::_Exit(ActiveSimdLevel() == SimdLevel::kScalar ? 0 : 1);
      },
      testing::ExitedWithCode(0), "");
}

TEST(SimdEnvironment, UnknownValueIsAnErrorThatNamesIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      {
        setenv("GALLEY_SIMD", "mmx", 1);
        std::fputs(ErrorOf(ApplySimdEnvironment()).message.c_str(), stderr);
        std::_Exit(0);
      },
      testing::ExitedWithCode(0), "GALLEY_SIMD is \"mmx\"");
}

}  // namespace
}  // namespace galley
