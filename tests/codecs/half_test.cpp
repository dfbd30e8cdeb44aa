#include <gtest/gtest.h>

#include <cmath>

#include "codecs/channels.h"

namespace galley {
namespace {

TEST(Half, EveryValueSurvivesAFloatAndHalfwayGoesToTheEvenOne) {
  for (Half half = 0; half < 0x7bff; ++half) {
    const double expected =
        half < 0x400 ? std::ldexp(half, -24) : std::ldexp(0x400 + half % 0x400, half / 0x400 - 25);
    ASSERT_EQ(FromHalf(half), expected);
    ASSERT_EQ(ToHalf(FromHalf(half)), half);
    ASSERT_EQ(ToHalf((FromHalf(half) + FromHalf(static_cast<Half>(half + 1))) / 2), half + half % 2);
  }
}

TEST(Half, EverySrgbValueSurvivesLight) {
  Image image({256, 1});
  for (std::uint32_t i = 0; i < 256; ++i) image.Pixels()[i] = MakePixel(i, i, i, i);
  const HalfImage light = ToHalfImage(image, Transfer::kSrgb);

  EXPECT_NEAR(FromHalf(light.Pixels()[128][0]), 0.21586, 1e-4);
  EXPECT_TRUE(std::ranges::equal(ToImage(light, Transfer::kSrgb).Pixels(), image.Pixels()));
}

}  // namespace
}  // namespace galley
