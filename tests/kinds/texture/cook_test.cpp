#include <gmock/gmock.h>

#include <set>

#include "base/hash.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/cooking.h"

namespace galley {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

/// Thin green blades, black where transparent.
Image Foliage() {
  return MakeImage({64, 64}, [](std::uint32_t x, std::uint32_t y) {
    return (x * x / 9 + y * y / 23 + x * y / 17) % 29 < 7 ? MakePixel(40, 200, 60) : 0;
  });
}

TEST(TextureCook, StripesFadeTo188AsColourAnd128AsData) {
  const Image stripes =
      MakeImage({16, 16}, [](std::uint32_t x, auto) { return x % 2 == 0 ? ~0U : MakePixel(0, 0, 0); });
  for (const auto& [usage, expected] : {std::pair{"color", 188}, {"data", 128}}) {
    const auto mips = Mips(Cook(stripes, {{{"usage", usage}}}));
    ASSERT_EQ(mips.size(), 5U);
    for (const Image& mip : std::span(mips).subspan(1))
      EXPECT_NEAR(ChannelOf(mip.Pixels()[0], 1), expected, 1);
  }
}

TEST(TextureCook, CutOutsHaveNoDarkFringe) {
  const auto mips = Mips(Cook(Foliage(), {{{"format", "rgba8"}}}));
  for (const Image& mip : std::span(mips).subspan(1)) {
    for (const Pixel pixel : mip.Pixels())
      ASSERT_GE(ChannelOf(pixel, 1), ChannelOf(pixel, 3) > 0 ? 198 : 180);
  }
}

TEST(TextureCook, CutoffKeepsEachMipsCoverage) {
  const auto passing = [](const Image& image) {
    const auto count =
        std::ranges::count_if(image.Pixels(), [](Pixel pixel) { return ChannelOf(pixel, 3) >= 128; });
    return static_cast<double>(count) / static_cast<double>(image.Size().Area());
  };
  EXPECT_LT(passing(Mips(Cook(Foliage()))[3]), passing(Foliage()) / 2);
  // Pixels of equal alpha pass or fail together, and block compression moves some across the cutoff.
  for (const auto& [format, tolerance] : {std::pair{"rgba8", 0.05}, {"bc7", 0.1}}) {
    const auto mips = Mips(Cook(Foliage(), {{{"alpha_cutoff", 0.5}, {"format", format}}}));
    for (const Image& mip : std::span(mips).first(4))
      EXPECT_NEAR(passing(mip), passing(Foliage()), tolerance);
  }
}

TEST(TextureCook, DataAndIgnoredAlphaAreNotWeighted) {
  const Image image = MakeImage({2, 1}, [](std::uint32_t x, auto) {
    return x == 0 ? MakePixel(200, 0, 0, 0) : MakePixel(0, 0, 0, 254);
  });
  const auto mips = Mips(Cook(image, {{{"usage", "data"}, {"format", "rgba8"}}}));
  EXPECT_EQ(PixelsOf(mips[0]), PixelsOf(image));
  EXPECT_EQ(mips[1].Pixels()[0], MakePixel(100, 0, 0, 127));
  EXPECT_EQ(ChannelOf(Mips(Cook(image, {{{"ignores_alpha", true}}}))[1].Pixels()[0], 0), 146);
}

TEST(TextureCook, NormalsAreLinearTwoChannelAndUnitInEveryMip) {
  // (0.6, 0, 0.8) and (0, 0.6, 0.8) at half length. Their mean, made unit, has X and Y of 0.331.
  const Image image = MakeImage({8, 8}, [](std::uint32_t x, auto) {
    return x % 2 == 0 ? MakePixel(166, 128, 179) : MakePixel(128, 166, 179);
  });
  const Bytes cooked = Cook(image, {{{"usage", "normal"}}});
  EXPECT_EQ(Ok(TextureView::Open(cooked)).VulkanFormat(), 141U);
  const auto mips = Mips(cooked);
  EXPECT_NEAR(ChannelOf(mips[0].Pixels()[0], 0), 204, 1);
  for (const Image& mip : std::span(mips).subspan(1)) EXPECT_NEAR(ChannelOf(mip.Pixels()[0], 1), 170, 1);
}

TEST(TextureCook, UiKeepsExactPixelsAndHasNoMips) {
  FakeCookContext context;
  const auto mips = Mips(Cook(Patchwork({13, 7}), {{{"usage", "ui"}}}, context));
  ASSERT_EQ(mips.size(), 1U);
  EXPECT_EQ(PixelsOf(mips[0]), PixelsOf(Patchwork({13, 7})));
  EXPECT_TRUE(context.notes.empty());
}

TEST(TextureCook, OddSizesAreKeptWithOneNoteForAll) {
  std::set<std::string> notes;
  for (const auto& [size, levels] : {std::pair{Extent{600, 581}, 10U}, {{1, 1}, 1U}, {{4096, 2}, 13U}}) {
    FakeCookContext context;
    const auto mips =
        Mips(Cook(MakeImage(size, [](auto, auto) { return MakePixel(9, 99, 199); }), {}, context));
    EXPECT_EQ(mips.front().Size(), size);
    EXPECT_EQ(mips.size(), levels);
    EXPECT_THAT(PixelsOf(mips.back()), ElementsAre(MakePixel(9, 99, 199)));
    notes.insert(context.notes.at(0));
  }
  EXPECT_THAT(notes, ElementsAre(HasSubstr("multiples of 4")));
}

TEST(TextureCook, AlignPadsResizesOrLeavesUncompressed) {
  const Image image = MakeImage({13, 6}, [](std::uint32_t x, auto) { return MakePixel(x * 20, 0, 0); });
  const auto top = [&](const char* align) {
    FakeCookContext context;
    auto mips = Mips(Cook(image, {{{"align", align}, {"usage", "data"}}}, context));
    EXPECT_TRUE(context.notes.empty());
    return std::move(mips[0]);
  };
  EXPECT_EQ(top("pad").Size(), (Extent{16, 8}));
  EXPECT_NEAR(ChannelOf(top("pad").Row(7)[8], 0), 160, 2);
  EXPECT_EQ(ChannelOf(top("pad").Row(7)[15], 0), 240);
  EXPECT_NEAR(ChannelOf(top("resize").Row(7)[8], 0), 128, 3);
  EXPECT_EQ(PixelsOf(top("uncompressed")), PixelsOf(image));
}

TEST(TextureCook, MaxSizeHalvesUntilItFits) {
  const auto mips = Mips(Cook(Patchwork({64, 32}), {{{"max_size", 20}, {"mips", false}}}));
  ASSERT_EQ(mips.size(), 1U);
  EXPECT_EQ(mips[0].Size(), (Extent{16, 8}));
}

// When this hash moves, raise the cooker's version.
TEST(TextureCook, ThreadsGiveThePinnedBytes) {
  const Settings chosen = {{{"quality", "fast"}, {"alpha_cutoff", 0.5}}};
  const Image image = Patchwork({1040, 104});  // Several tiles, and several chunks of blocks.
  ThreadPool pool(3);
  FakeCookContext threaded;
  threaded.pool = &pool;
  EXPECT_EQ(Hash::Of(Cook(image, chosen, threaded)).ToString(), "7c9d75eb8235d624903b9cc8e501c69a");
  EXPECT_EQ(Hash::Of(Cook(image, chosen)).ToString(), "7c9d75eb8235d624903b9cc8e501c69a");
}

TEST(TextureCook, CancelledJobGivesNoResult) {
  FakeCookContext context;
  context.product = SolidPng(8, 8, {1, 2, 3, 4});
  context.cancelled = true;
  EXPECT_EQ(ErrorOf(MakeTextureModule().cooker->Cook(context)).code, ErrorCode::kCancelled);
}

TEST(TextureCook, AVariantHoldsTheInverseOrTheAlphaAndLeavesTheMainAssetAlone) {
  const Module module = MakeTextureModule();
  const std::vector requests = {ToSettings({.usage = TextureUsage::kData, .channel = DataChannel::kAlpha}),
                                ToSettings({.usage = TextureUsage::kData, .channel = DataChannel::kInverted}),
                                ToSettings({.usage = TextureUsage::kData})};
  Image image({1, 1});
  image.Pixels()[0] = MakePixel(10, 20, 30, 99);
  std::map<std::string, std::pair<Pixel, std::vector<std::size_t>>> cooked;
  for (const CookPlan& plan : Ok(module.cooker->Plan(
           {.source = "a.png", .chosen = {{{"data_format", std::string("rgba8")}}}, .requests = requests}))) {
    FakeCookContext context;
    context.product = ToPng(image);
    context.settings = plan.settings;
    cooked[plan.variant] = {Mips(Ok(module.cooker->Cook(context))).at(0).Pixels()[0], plan.serves};
  }
  EXPECT_EQ(cooked, (decltype(cooked){{"", {MakePixel(10, 20, 30, 99), {2}}},
                                      {"inverted", {MakePixel(245, 235, 225, 99), {1}}},
                                      {"alpha", {MakePixel(99, 99, 99), {0}}}}));
}

}  // namespace
}  // namespace galley
