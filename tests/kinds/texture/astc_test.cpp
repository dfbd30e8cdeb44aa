// astcenc decodes the blocks here, so no expected value comes from galley's own reading of the format.
#include <gmock/gmock.h>

#include <set>

#include "codecs/alpha.h"
#include "codecs/pictures.h"
#include "formats/astc/block.h"
#include "kinds/texture/astc_decoder.h"
#include "support/results.h"

namespace galley {
namespace {

using namespace test;

constexpr std::array<std::uint32_t, 4> kAstcSides = {4, 5, 6, 8};

Image AstcRoundTrip(const AstcEncoding& encoding, const Image& image, bool is_srgb = true) {
  return Ok(DecodeAstc({encoding.side, encoding.side}, is_srgb, Encode(encoding, image), image.Size()));
}

FloatImage AstcRoundTrip(const AstcEncoding& encoding, const HalfImage& image) {
  return Ok(DecodeAstcHdr({encoding.side, encoding.side}, Encode(encoding, image), image.Size()));
}

std::vector<AstcBlock> FieldsOf(ByteSpan blocks) {
  std::vector<AstcBlock> all;
  for (std::size_t at = 0; at < blocks.size(); at += kAstcBlockSize) {
    if (const auto block = UnpackAstcBlock(blocks.subspan(at).first<kAstcBlockSize>())) all.push_back(*block);
  }
  return all;
}

/// Each block is a ramp between two random colours of its own, with a little grain. Some are short, some gray
/// and some opaque, and many touch black or white.
Image RandomRamps(std::uint32_t side, std::uint32_t blocks) {
  Image image({side * blocks, side});
  std::minstd_rand random(side);
  const auto below = [&](int limit) { return static_cast<int>(random() >> 8U) % limit; };
  for (std::uint32_t block = 0; block < blocks; ++block) {
    const int reach = 2 << below(9);
    const bool is_gray = below(4) == 0;
    const bool is_opaque = below(2) == 0;
    std::array<std::array<int, 2>, 4> ramps{};
    for (auto& [start, rise] : ramps) {
      start = below(320) - 32;
      rise = below(reach) - reach / 2;
    }
    for (std::uint32_t i = 0; i < side * side; ++i) {
      const int place = static_cast<int>(64 * (i % side + i / side) / (2 * side)) + below(4);
      const auto value = [&](std::size_t c) {
        const auto& [start, rise] = ramps[is_gray && c < 3 ? 0 : c];
        return static_cast<std::uint32_t>(std::clamp(start + rise * place / 64, 0, 255));
      };
      image.Row(i / side)[block * side + i % side] =
          MakePixel(value(0), value(1), value(2), is_opaque ? 255 : value(3));
    }
  }
  return image;
}

double WorstBlockError(const Image& wanted, const Image& decoded) {
  const std::uint32_t side = wanted.Size().height;
  double worst = 0;
  for (std::uint32_t left = 0; left < wanted.Size().width; left += side)
    worst = std::max(
        worst, MeanSquaredError(wanted.Cut(left, 0, {side, side}), decoded.Cut(left, 0, {side, side}), 4));
  return worst;
}

TEST(AstcEncoder, SolidBlocksAreExactForEveryValue) {
  for (const std::uint32_t side : kAstcSides) {
    const Image image = MakeImage({side * 256, side}, [&](std::uint32_t x, std::uint32_t) {
      return MakePixel(x / side, 255 - x / side, x / side * 7 % 256, x / side * 13 % 256);
    });
    for (const bool is_srgb : {false, true})
      EXPECT_EQ(MeanSquaredError(image, AstcRoundTrip({side, Quality::kFast}, image, is_srgb), 4), 0) << side;
  }
}

TEST(AstcEncoder, OpaqueAndClearBlocksKeepTheirAlphaExactly) {
  for (const Pixel alpha : {0U, 255U}) {
    Image image = Patchwork({40, 24});
    for (Pixel& pixel : image.Pixels()) pixel = (pixel & 0xffffffU) | alpha << 24U;
    for (const std::uint32_t side : kAstcSides) {
      for (const Quality quality : kQualities)
        EXPECT_EQ(CountAlphas(AstcRoundTrip({side, quality}, image).Pixels())[alpha], 40U * 24) << side;
    }
  }
}

// An endpoint that a decoder reads otherwise than the encoder meant ruins its block, which a mean would hide.
TEST(AstcEncoder, NoRandomRampDecodesBadly) {
  for (const std::uint32_t side : kAstcSides) {
    const Image image = RandomRamps(side, 400);
    for (const Quality quality : {Quality::kFast, Quality::kNormal})
      EXPECT_LT(WorstBlockError(image, AstcRoundTrip({side, quality}, image)), 12.0 * side) << side;
  }
}

TEST(AstcEncoder, EachQualityHasLessErrorThanTheLast) {
  const Image image = Landscape({48, 48});
  for (const std::uint32_t side : kAstcSides) {
    double last = 10;  // 38 dB.
    for (const Quality quality : kQualities) {
      const double error = MeanSquaredError(image, AstcRoundTrip({side, quality}, image), 4);
      EXPECT_LT(error, last) << side;
      last = error;
    }
  }
}

TEST(AstcEncoder, BestUsesEveryLayoutAndEveryEndpointModeThatItKnows) {
  std::set<int> modes;
  std::set<std::pair<int, int>> layouts;
  for (const Image& image : {Patchwork({48, 48}), RandomRamps(6, 300)}) {
    for (const AstcBlock& block : FieldsOf(Encode({6, Quality::kBest}, image))) {
      modes.insert(static_cast<int>(block.endpoint_modes[0]));
      layouts.emplace(block.subsets, WeightModeOf(block.mode_bits).value_or(AstcWeightMode{}).planes);
    }
  }
  EXPECT_THAT(modes, testing::ElementsAre(0, 4, 5, 6, 8, 9, 10, 12, 13));
  EXPECT_EQ(layouts, (std::set<std::pair<int, int>>{{1, 1}, {1, 2}, {2, 1}, {3, 1}}));
}

TEST(AstcEncoder, TwoChannelsAreStoredAsGrayAndAlphaWithLessError) {
  const Image image = Patchwork({60, 60});
  Image two = AstcRoundTrip({6, Quality::kNormal, AstcChannels::kRedGreen}, image);
  for (Pixel& pixel : two.Pixels()) {
    ASSERT_EQ(ChannelOf(pixel, 0), ChannelOf(pixel, 2));
    pixel = MakePixel(ChannelOf(pixel, 0), ChannelOf(pixel, 3), 0);
  }
  EXPECT_LT(MeanSquaredError(image, two, 2), MeanSquaredError(image, AstcRoundTrip({6}, image), 2) * 0.7);
}

TEST(AstcEncoder, BytesDoNotDependOnHowWorkIsSplit) {
  std::vector<Image> images;
  images.push_back(Patchwork({9, 7}));
  images.push_back(Patchwork({150, 100}));
  const AstcEncoding encoding = {5, Quality::kNormal};
  Bytes whole;
  for (const Image& image : images) std::ranges::copy(Encode(encoding, image), std::back_inserter(whole));
  Bytes pieces(whole.size());
  for (std::size_t first = 0, count = 1; first * kAstcBlockSize < pieces.size(); first += count, count += 9) {
    const auto out = std::span(pieces).subspan(first * kAstcBlockSize);
    EncodeAstc(encoding, images, first, out.first(std::min(out.size(), count * kAstcBlockSize)));
  }
  EXPECT_THAT(pieces, testing::ElementsAreArray(whole));
}

TEST(AstcHdrEncoder, SolidBlocksAreExactFromZeroToTheLargestHalf) {
  HalfImage image({4 * 32, 4});
  for (std::size_t i = 0; i < image.Pixels().size(); ++i) {
    const auto block = static_cast<Half>(i % 128 / 4);
    image.Pixels()[i] = {static_cast<Half>(block * 997), static_cast<Half>(0x7bff - block * 911), 0,
                         kHalfOne};
  }
  EXPECT_THAT(ToHalfImage(AstcRoundTrip({4}, image)).Pixels(), testing::ElementsAreArray(image.Pixels()));
}

TEST(AstcHdrEncoder, NoRandomRampOfLightDecodesBadly) {
  for (const std::uint32_t side : {4U, 6U}) {
    // A step of the ramps is from a thousandth to a sixteenth of a stop, which takes every submode.
    const Image ramps = RandomRamps(side, 400);
    FloatImage light(ramps.Size());
    for (std::size_t i = 0; i < light.Pixels().size(); ++i) {
      const auto block = static_cast<int>(i % ramps.Size().width / side);
      const auto of = [&](int c) {
        return std::exp2(
            static_cast<float>(ChannelOf(ramps.Pixels()[i], c)) / static_cast<float>(16 << block % 7) - 3);
      };
      light.Pixels()[i] = {of(0), of(1), of(2), static_cast<float>(ChannelOf(ramps.Pixels()[i], 3)) / 255};
    }
    const FloatImage decoded = AstcRoundTrip({side}, ToHalfImage(light));
    for (std::size_t i = 0; i < light.Pixels().size(); ++i) {
      const auto steps_in_stop = static_cast<float>(16 << i % ramps.Size().width / side % 7);
      const Light& wanted = light.Pixels()[i];
      for (std::size_t c = 0; c < 3; ++c)
        ASSERT_LT(std::abs(std::log2(decoded.Pixels()[i][c] / wanted[c])), 0.03F + 30 / steps_in_stop) << i;
      ASSERT_NEAR(decoded.Pixels()[i][3], wanted[3], 0.15) << i;
    }
  }
}

}  // namespace
}  // namespace galley
