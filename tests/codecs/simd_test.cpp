#include "codecs/simd.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/byte_io.h"
#include "base/hash.h"
#include "codecs/pictures.h"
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
  EXPECT_EQ(Hash::Of(all.View()).ToString(), "b4bdfcc8b0e231e08c31b2c9e34e7b7f");
}

TEST_P(AtEachLevel, FiltersGiveThePinnedBytes) {
  Image image = Patchwork({50, 43});
  ByteWriter all;
  for (const FilterOptions options : {FilterOptions{PixelContent::kSrgb, true, true},
                                      {PixelContent::kSrgb},
                                      {PixelContent::kNormal},
                                      {PixelContent::kLinear}}) {
    for (const Extent size : {Extent{25, 21}, Extent{52, 44}})
      all.Append(Resampled(image, size, options).View());
  }
  Renormalize(image.Pixels());
  all.Append(image.View());
  EXPECT_EQ(Hash::Of(all.View()).ToString(), "8b8deb137ac49215431efe4f7be83eb8");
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
