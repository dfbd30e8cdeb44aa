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
  FloatImage light = ToFloatImage(image);
  ChangeTransfer(Transfer::kSrgb, Transfer::kLinear, light.Pixels());
  light = ToFloatImage(ToHalfImage(light));
  EXPECT_NEAR(light.Pixels()[128][0], 0.21586, 1e-4);

  ChangeTransfer(Transfer::kLinear, Transfer::kSrgb, light.Pixels());
  EXPECT_TRUE(std::ranges::equal(ToImage(light).Pixels(), image.Pixels()));
}

TEST(Transfer, FollowsTheStandardsCurveToAFractionOfA16BitStep) {
  for (int i = 0; i <= 65535; i += 3) {
    const double stored = i / 65535.0;
    const double light = stored <= 0.04045 ? stored / 12.92 : std::pow((stored + 0.055) / 1.055, 2.4);
    Light pixel = {static_cast<float>(stored), 0, 1, 0.5F};
    ChangeTransfer(Transfer::kSrgb, Transfer::kLinear, {&pixel, 1});
    ASSERT_NEAR(pixel[0], light, 3e-7);
    ChangeTransfer(Transfer::kLinear, Transfer::kSrgb, {&pixel, 1});
    ASSERT_NEAR(pixel[0], stored, 0.25 / 65535);
    ASSERT_EQ(pixel[3], 0.5F);
  }
}

}  // namespace
}  // namespace galley
