#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

#include "codecs/etc2_format.h"
#include "codecs/pictures.h"

namespace galley {
namespace {

using namespace test;
using testing::Each;
using testing::ElementsAre;

enum class Etc2Mode : std::uint8_t { kT, kH, kPlanar, kDifferential, kIndividual };

/// The modes that these blocks use, by the specification's rule: the first delta that overflows chooses one.
std::set<Etc2Mode> Etc2ModesOf(const Bytes& blocks) {
  std::set<Etc2Mode> modes;
  for (std::size_t at = 0; at < blocks.size(); at += 8) {
    const auto overflows = [](int byte) {
      const int sum = byte / 8 + (byte % 8 < 4 ? byte % 8 : byte % 8 - 8);
      return sum < 0 || sum > 31;
    };
    const auto channels = std::span(blocks).subspan(at, 3);
    const auto first = std::ranges::find_if(channels, overflows) - channels.begin();
    modes.insert((blocks[at + 3] & 2U) == 0 ? Etc2Mode::kIndividual : static_cast<Etc2Mode>(first));
  }
  return modes;
}

/// A row of blocks that the T or H mode holds exactly. Each has two colours of very different hue, which are
/// scattered so that no half of the block is free of either.
Image TwoColorBlocks(Etc2Mode mode) {
  // These keep 23, the largest distance here, from being clamped.
  constexpr std::array<std::uint32_t, 4> kLowCodes = {2, 3, 4, 5};
  std::minstd_rand random(5);
  Image image({4 * 200, 4});
  for (std::size_t block = 0; block < 200; ++block) {
    std::array<Pixel, 2> colors{};
    const std::size_t strong = random() % 3;
    for (std::size_t c = 0; c < 3; ++c) {
      const std::size_t brighter = (c == strong) == (block % 2 == 0) ? 0 : 1;
      colors[brighter] |= 17 * (15 - kLowCodes[random() % 4]) << 8 * c;
      colors[1 - brighter] |= 17 * kLowCodes[random() % 4] << 8 * c;
    }
    const Pixel distance = 0x010101U * static_cast<Pixel>(kEtcDistances[block % 5]);
    const std::array<Pixel, 4> paints =
        mode == Etc2Mode::kT ? std::array{colors[0], colors[1] + distance, colors[1], colors[1] - distance}
                             : std::array{colors[0] + distance, colors[0] - distance, colors[1] + distance,
                                          colors[1] - distance};
    for (std::size_t i = 0; i < 16; ++i)
      image.Row(i / 4)[4 * block + i % 4] = paints[(i + i / 4) % 4] | MakePixel(0, 0, 0);
  }
  return image;
}

Image WhiteNoise(Extent size) {
  return MakeImage(size, [random = std::mt19937(3)](std::uint32_t, std::uint32_t) mutable {
    return static_cast<Pixel>(random());
  });
}

TEST(Etc2Encoder, HoldsBlocksOfTheTAndHModesExactly) {
  for (const Etc2Mode mode : {Etc2Mode::kT, Etc2Mode::kH}) {
    const Image image = TwoColorBlocks(mode);
    for (const Quality quality : kQualities) {
      EXPECT_THAT(Etc2ModesOf(Encode(BlockFormat::kEtc2Rgb, quality, image)), ElementsAre(mode));
      EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kEtc2Rgb, quality, image), 3), 0);
    }
  }
}

TEST(Etc2Encoder, HoldsASteepGradientAsAPlane) {
  // The corners are 0 and 255, which every precision holds.
  const Image image = MakeImage({4, 4}, [](std::uint32_t x, std::uint32_t y) {
    return MakePixel((255 * x + 2) / 4, (255 * y + 2) / 4, (255 * (4 - x) + 2) / 4);
  });
  EXPECT_THAT(Etc2ModesOf(Encode(BlockFormat::kEtc2Rgb, Quality::kFast, image)),
              ElementsAre(Etc2Mode::kPlanar));
  EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kEtc2Rgb, Quality::kFast, image), 3), 0);
}

TEST(Etc2Encoder, HoldsHalvesExactlyWhicheverWayTheyLie) {
  for (const bool stacked : {false, true}) {
    const Image image = MakeImage({4, 4}, [&](std::uint32_t x, std::uint32_t y) {
      constexpr std::array<Pixel, 4> kSteps = {0, 20, 38, 58};  // Table 2, from 29 below a base.
      const Pixel base = (stacked ? y : x) < 2 ? MakePixel(204, 51, 68) : MakePixel(34, 170, 221);
      return base + 0x010101U * kSteps[(x + 2 * y + y / 2) % 4] - 0x010101U * 29;
    });
    for (const Quality quality : kQualities)
      EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kEtc2Rgb, quality, image), 3), 0) << stacked;
  }
}

TEST(Etc2Encoder, FastUsesEveryMode) {
  EXPECT_EQ(Etc2ModesOf(Encode(BlockFormat::kEtc2Rgb, Quality::kFast, Patchwork({64, 64}))).size(), 5U);
}

TEST(Etc2Encoder, EachQualityHasLessErrorThanTheLast) {
  for (const Image& image : {Patchwork({48, 48}), Landscape({48, 48}), WhiteNoise({48, 48})}) {
    for (const auto& [format, channels] : {std::pair{BlockFormat::kEtc2Rgb, 3}, {BlockFormat::kEacRg, 2}}) {
      std::array<double, 3> errors{};
      for (std::size_t i = 0; i < errors.size(); ++i)
        errors[i] = MeanSquaredError(image, RoundTrip(format, kQualities[i], image), channels);
      EXPECT_GT(errors[0], errors[1]) << channels << " channels";
      EXPECT_GT(errors[1], errors[2]) << channels << " channels";
    }
  }
}

TEST(Etc2Encoder, BlocksDoNotDependOnTheirNeighbours) {
  Image image = Patchwork({4 * 75, 4});
  // Black blocks, and blocks that reach 0 or 255, take paths that a whole vector enters or skips.
  for (std::size_t i = 0; i < image.Pixels().size(); ++i) {
    if (i % 300 / 4 % 7 == 0) image.Pixels()[i] &= i % 3 == 0 ? 0 : ~0U;
    if (i % 300 / 4 % 11 == 0) image.Pixels()[i] = 0;
  }
  for (const BlockFormat format : {BlockFormat::kEtc2Rgba, BlockFormat::kEacRg}) {
    for (const Quality quality : kQualities) {
      const Bytes whole = Encode(format, quality, image);
      Bytes singly(whole.size());
      for (std::size_t block = 0; block < 75; ++block)
        EncodeBlocks(format, quality, {&image, 1}, block, std::span(singly).subspan(16 * block, 16));
      EXPECT_EQ(singly, whole);
    }
  }
}

TEST(EacEncoder, HoldsEveryRunOfSixValuesExactly) {
  const Image image = MakeImage({4 * 251, 4}, [](std::uint32_t x, std::uint32_t y) {
    return MakePixel(x / 4 + (x % 4 + 4 * y) % 6, x / 4 + 5, 0);
  });
  for (const Quality quality : kQualities)
    EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kEacRg, quality, image), 2), 0);
}

TEST(EacEncoder, KeepsTheAlphaOfACutoutExactly) {
  Image image = WhiteNoise({32, 32});
  for (Pixel& pixel : image.Pixels()) pixel = MakePixel(0, 0, 0, pixel % 2 * 255);
  for (const Quality quality : kQualities)
    EXPECT_EQ(MeanSquaredError(image, RoundTrip(BlockFormat::kEtc2Rgba, quality, image), 4), 0);
}

TEST(EacEncoder, NoBlockIsWorseThanEightEvenLevelsCouldBe) {
  // Wide blocks with their values bunched at a few places have the largest errors that the lanes must hold.
  const Image image =
      MakeImage({4 * 500, 4}, [random = std::minstd_rand(9)](std::uint32_t x, std::uint32_t) mutable {
        const std::array<std::uint32_t, 4> values = {x / 4 % 2, 255 - x / 8 % 2, x / 8, x / 8};
        return MakePixel(values[random() % 4], 0, 0);
      });
  for (const Quality quality : kQualities) {
    const Image decoded = RoundTrip(BlockFormat::kEacR, quality, image);
    std::vector<double> errors;
    for (std::uint32_t left = 0; left < image.Size().width; left += 4)
      errors.push_back(MeanSquaredError(image.Cut(left, 0, {4, 4}), decoded.Cut(left, 0, {4, 4}), 1));
    EXPECT_THAT(errors, Each(testing::Le(std::pow(255.0 / 14, 2))));
  }
}

}  // namespace
}  // namespace galley
