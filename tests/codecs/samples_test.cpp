#include "codecs/samples.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "base/byte_io.h"
#include "codecs/channels.h"
#include "codecs/simd.h"

namespace galley {
namespace {

using testing::ElementsAre;

constexpr float kInfiniteLight = std::numeric_limits<float>::infinity();

/// Runs `check` with the kernels of each instruction set that this CPU has.
void AtEachSimdLevel(const auto& check) {
  for (const SimdLevel level : {SimdLevel::kScalar, SimdLevel::kSse4, SimdLevel::kAvx2, SimdLevel::kAvx512}) {
    CapSimd(level);
    SCOPED_TRACE(ActiveSimdName());
    check();
  }
}

/// More pixels than one run or any vector holds, with values from 2^-30 to 2^15.
std::vector<Light> LightsOfEverySize() {
  std::mt19937 random(2);
  std::vector<Light> pixels(1003);
  for (Light& pixel : pixels) {
    const int exponent = static_cast<int>(random() % 42) - 50;
    for (float& value : pixel)
      value = std::ldexp(static_cast<float>(random() >> 8U), exponent - static_cast<int>(random() % 4));
  }
  return pixels;
}

Light ThroughRgb9e5(const Light& light) {
  Bytes stored(4);
  StoreRgb9e5({&light, 1}, stored);
  Light loaded;
  LoadRgb9e5(stored, {&loaded, 1});
  return loaded;
}

TEST(Rgb9e5, EachChannelIsTheNearestAtTheFinestExponentThatFits) {
  const std::vector<Light> pixels = LightsOfEverySize();
  AtEachSimdLevel([&] {
    Bytes stored(4 * pixels.size());
    StoreRgb9e5(pixels, stored);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const auto mantissa = [&](std::size_t c, std::uint32_t exponent) {
        return static_cast<std::uint64_t>(
            std::nearbyint(std::ldexp(double{pixels[i][c]}, 24 - static_cast<int>(exponent))));
      };
      std::uint32_t exponent = 0;
      while (std::max({mantissa(0, exponent), mantissa(1, exponent), mantissa(2, exponent)}) > 511)
        ++exponent;
      ASSERT_EQ(LoadAt<std::uint32_t>(stored, 4 * i), mantissa(0, exponent) | mantissa(1, exponent) << 9U |
                                                          mantissa(2, exponent) << 18U | exponent << 27U)
          << i;
    }
  });
}

TEST(Rgb9e5, HoldsItsWholeRangeAndRoundsHalfwayToEven) {
  EXPECT_THAT(ThroughRgb9e5({65408, 128, 0, 0}), ElementsAre(65408, 128, 0, 1));
  EXPECT_THAT(ThroughRgb9e5({0x1p-24F, 0, 0x1p-26F, 1}), ElementsAre(0x1p-24F, 0, 0, 1));
  EXPECT_THAT(ThroughRgb9e5({300.5F, 301.5F, 0.5F, 1}), ElementsAre(300, 302, 0, 1));
  EXPECT_THAT(ThroughRgb9e5({511.5F, 6, 0, 1}), ElementsAre(512, 6, 0, 1));
}

TEST(Rgb9e5, LightThatIsTooBrightKeepsItsHue) {
  EXPECT_THAT(ThroughRgb9e5({4 * 65408, 4 * 32768, 4 * 1024, 1}), ElementsAre(65408, 32768, 1024, 1));
  EXPECT_THAT(ThroughRgb9e5({kInfiniteLight, -1, std::nanf(""), 1}), ElementsAre(65408, 0, 0, 1));
}

TEST(Samples, EveryCodingRoundsAsOneValueDoes) {
  std::vector<Light> pixels = LightsOfEverySize();
  for (Light& pixel : pixels) pixel[1] = -pixel[1];
  pixels[5] = {kInfiniteLight, -kInfiniteLight, std::nanf(""), 1e9F};
  AtEachSimdLevel([&] {
    const auto stored = [&](SampleCoding coding) {
      Bytes bytes(8 * pixels.size());
      StoreSamples({coding, StoredChannels::kRgba}, pixels, bytes);
      return bytes;
    };
    const Bytes narrow = stored(SampleCoding::kUnorm8);
    const Bytes wide = stored(SampleCoding::kUnorm16);
    const Bytes big_endian = stored(SampleCoding::kBigEndianUnorm16);
    const Bytes halves = stored(SampleCoding::kHalf);
    for (std::size_t i = 0; i < 4 * pixels.size(); ++i) {
      const float value = pixels[i / 4][i % 4];
      const double clipped = value > 0 ? std::min(value, 1.0F) : 0;
      ASSERT_EQ(narrow[i], std::lround(clipped * 255)) << value;
      ASSERT_EQ(LoadAt<std::uint16_t>(wide, 2 * i), std::lround(clipped * 65535)) << value;
      ASSERT_EQ(256 * big_endian[2 * i] + big_endian[2 * i + 1], std::lround(clipped * 65535)) << value;
      ASSERT_EQ(LoadAt<Half>(halves, 2 * i), ToSignedHalf(value)) << value;
    }
  });
}

TEST(Samples, ChannelsThatAreNotStoredLoadAsGrayOrOpaqueBlack) {
  using enum StoredChannels;
  using enum SampleCoding;
  // Every coding holds 0 and 1 exactly, and these pixels have each mix of them.
  std::vector<Light> pixels(601);
  for (std::size_t i = 0; i < 4 * pixels.size(); ++i)
    pixels[i / 4][i % 4] = static_cast<float>(i / 4 % 17 >> i % 4 & 1U);
  for (const SampleCoding coding : {kUnorm8, kUnorm16, kBigEndianUnorm16, kHalf, kFloat}) {
    for (const StoredChannels channels : {kRed, kRedGreen, kGray, kGrayAlpha, kRgb, kRgba}) {
      const SampleFormat format = {coding, channels};
      Bytes stored(pixels.size() * format.PixelSize());
      StoreSamples(format, pixels, stored);
      std::vector<Light> loaded(pixels.size());
      LoadSamples(format, stored, loaded);
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto [r, g, b, a] = pixels[i];
        const std::array<Light, 6> expected = {
            {{r, 0, 0, 1}, {r, g, 0, 1}, {r, r, r, 1}, {r, r, r, a}, {r, g, b, 1}, {r, g, b, a}}};
        ASSERT_EQ(loaded[i], expected[static_cast<std::size_t>(channels)]) << i;
      }
    }
  }
}

TEST(Samples, OneValueAnywhereFailsATestOfAll) {
  AtEachSimdLevel([] {
    std::vector<Light> pixels(515, Light{0, 1, 1, 0});
    EXPECT_TRUE(AreAllHalves(pixels) && AreAll8Bits(pixels) && AreAllWithin(pixels, 0, 1));
    for (const std::size_t place : {0U, 255U, 256U, 514U}) {
      for (const float value : {1.0001F, -0.0001F, std::nanf("")}) {
        pixels[place][3] = value;
        EXPECT_FALSE(AreAllHalves(pixels) || AreAll8Bits(pixels) || AreAllWithin(pixels, 0, 1)) << place;
      }
      pixels[place][3] = 0;
    }
  });
}

}  // namespace
}  // namespace galley
