// A large picture is cooked in bands, and while it is decoded if its format allows. Neither may change a
// byte.
#include <gmock/gmock.h>

#include "base/hash.h"
#include "kinds/texture/cook.h"
#include "kinds/texture/cooking.h"
#include "kinds/texture/plain_image.h"
#include "kinds/texture/treatment.h"

namespace galley {
namespace {

using namespace test;

/// It is just large enough, odd in height, and tall enough that many rows are given back.
constexpr Extent kBandedSize = {1020, 4115};
static_assert(kBandedSize.Area() > kLargePicture);

Image TallPicture() {
  const Image tile = Patchwork({kBandedSize.width, 37});
  Image picture(kBandedSize);
  for (std::uint32_t y = 0; y < kBandedSize.height; ++y) {
    std::memcpy(picture.Row(y).data(), tile.Row(y % 37).data(), picture.Row(y).size_bytes());
    for (Pixel& pixel : picture.Row(y)) pixel |= MakePixel(0, y / 40 * 128 % 256, 0);
  }
  return picture;
}

Hash HashOfCook(Bytes file, const Settings& settings) {
  ThreadPool pool(2);
  FakeCookContext context;
  context.pool = &pool;
  context.product = std::move(file);
  context.settings = settings;
  return Hash::Of(Ok(CookTexture(context)).ktx2);
}

/// Takes the steps of a cook one after another, each on the whole picture.
Hash HashOfWholeSteps(Image picture, const Settings& settings, TextureFormat format) {
  FakeCookContext context;
  const Treatment treatment = Ok(Treatment::Of(SolidPng(1, 1, {}), {.size = kBandedSize}, settings));
  const ChannelSurvey survey = treatment.preparation.PrepareWhole(picture, context);
  Image layer = std::move(treatment.LayersOf(std::move(picture), survey, context).front());
  const MipRecipe recipe = treatment.RecipeOf(format, survey);
  const double coverage = CoverageOf(layer, recipe, context);
  const std::vector<Image> mips = Ok(BuildMipChain(std::move(layer), recipe, coverage, context));
  Ktx2File file(treatment.Describe(treatment.EncodingOf({format}), recipe));
  EXPECT_TRUE(EncodeMips<Pixel>(treatment.EncodingOf({format}), mips, 1, 0, file, context));
  return Hash::Of(file.Take());
}

TEST(BandedCook, APictureCookedWhileItIsDecodedHasTheBytesOfWholeSteps) {
  const Settings settings = {
      {{"usage", "data"}, {"format", "bc4"}, {"quality", "fast"}, {"swizzle", "gbr1"}}};
  EXPECT_EQ(HashOfCook(ToPng(TallPicture()), settings),
            HashOfWholeSteps(TallPicture(), settings, TextureFormat::kBc4));
}

TEST(BandedCook, APictureThatIsShrunkAndPaddedHasTheBytesOfWholeSteps) {
  const Settings settings = {
      {{"usage", "data"}, {"format", "bc4"}, {"max_size", 1100}, {"align", "pad"}, {"wrap", false}}};
  EXPECT_EQ(HashOfCook(ToImageFile(TallPicture()), settings),
            HashOfWholeSteps(TallPicture(), settings, TextureFormat::kBc4));
}

TEST(BandedCook, TransparencyThatOnlyTheLastRowsShowStillCounts) {
  Image picture = TallPicture();
  for (Pixel& pixel : picture.Pixels().last(30000)) pixel = MakePixel(9, 9, 9, 0);
  picture.Pixels().back() = MakePixel(200, 100, 50, 128);
  const Settings settings = {
      {{"usage", "color"}, {"format", "rgba8"}, {"alpha_cutoff", 0.5}, {"premultiply", true}}};
  const Hash cooked = HashOfCook(ToPng(picture), settings);
  EXPECT_EQ(cooked, HashOfWholeSteps(std::move(picture), settings, TextureFormat::kRgba8));
}

TEST(BandedCook, APngWhoseLastRowIsDamagedIsAnErrorThatSaysSo) {
  Bytes scanlines((kBandedSize.width + 1) * std::size_t{kBandedSize.height});
  scanlines[scanlines.size() - kBandedSize.width - 1] = 9;  // There is no such filter.
  FakeCookContext context;
  context.product = PngBuilder(kBandedSize.width, kBandedSize.height, PngBuilder::kGray).Finish(scanlines);
  context.settings = {{{"usage", "ui"}, {"format", "rgba8"}}};
  EXPECT_THAT(ErrorOf(CookTexture(context)).message, testing::HasSubstr("the PNG is corrupt"));
}

}  // namespace
}  // namespace galley
