#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/byte_io.h"
#include "kinds/texture/canonical.h"
#include "kinds/texture/convert.h"
#include "kinds/texture/cooking.h"

namespace galley {
namespace {

using namespace test;
using testing::HasSubstr;

Result<Bytes> Export(ByteSpan cooked, const ExportOptions& options) {
  return MakeTextureModule().exporter->Export({cooked}, options);
}

TEST(EmbeddedTexture, SaysWhyAFileIsNotAnImage) {
  const auto why = [](ByteSpan file) { return ErrorOf(EmbeddedTexture("a", file)).message; };
  EXPECT_THAT(why({}), HasSubstr("empty"));
  EXPECT_THAT(why(AsBytes("version https://git-lfs.github.com/spec/v1\n")), HasSubstr("Git LFS"));
  EXPECT_THAT(why(AsBytes("....ftypavif........")), HasSubstr("AVIF"));
  EXPECT_THAT(why(AsBytes("<html>404 Not Found</html>")), HasSubstr("not a PNG"));
  EXPECT_THAT(why(PngBuilder(0, 4, PngBuilder::kGray).Finish({0})), HasSubstr("0x4"));
}

TEST(EmbeddedTexture, BudgetsMemoryFromTheHeaderAlone) {
  const ByteSize memory =
      Ok(EmbeddedTexture("a", PngBuilder(8192, 8192, PngBuilder::kGray).Finish({0}))).cook_memory;
  EXPECT_GT(memory, Mebibytes(256));
  EXPECT_LT(memory, Mebibytes(1024));
}

TEST(TexturePlaceholder, SuitsItsUsage) {
  std::set<std::string> names;
  for (const auto& [usage, color] : {std::pair{TextureUsage::kColor, MakePixel(255, 0, 255)},
                                     {TextureUsage::kNormal, MakePixel(128, 128, 255)},
                                     {TextureUsage::kData, ~0U}}) {
    const Placeholder placeholder = MakeTextureModule().cooker->MakePlaceholder(ToSettings({usage})).value();
    EXPECT_EQ(Mips(placeholder.cooked)[0].Pixels()[0], color);
    EXPECT_TRUE(names.insert(placeholder.name).second);
  }
}

TEST(TextureExport, DescribesTheCookedBytes) {
  EXPECT_EQ(Ok(MakeTextureModule().exporter->Describe({Cook(Patchwork({8, 4}))})).dump(),
            R"({"format":"bc7","width":8,"height":4,"mips":4,"srgb":true,"usage":"color",)"
            R"("vulkan_format":146,"faces":1,"layers":0,"depth":0,"premultiplied":false,)"
            R"("swizzle":"rgba","original_width":8,"original_height":4})");
}

TEST(TextureExport, PngOfANormalMapHasZAgain) {
  const Bytes cooked =
      Cook(MakeImage({8, 8}, [](auto, auto) { return MakePixel(204, 128, 230); }), {{{"usage", "normal"}}});
  const Image mip = Ok(Decode(Ok(Export(cooked, {"png", 1}))));
  EXPECT_EQ(mip.Size(), (Extent{4, 4}));
  EXPECT_NEAR(ChannelOf(mip.Pixels()[0], 2), 230, 1);
}

TEST(TextureExport, ContainersStartAtTheChosenMip) {
  const Bytes cooked = Cook(Patchwork({16, 8}));
  EXPECT_EQ(Ok(Export(cooked, {"ktx2"})), cooked);
  EXPECT_EQ(PixelsOf(Mips(Ok(Export(cooked, {"ktx2", 1})))[0]), PixelsOf(Mips(cooked)[1]));
  const Bytes dds = Ok(Export(cooked, {"dds", 1}));
  EXPECT_EQ(LoadAt<std::uint32_t>(dds, 16), 8U);    // Width.
  EXPECT_EQ(LoadAt<std::uint32_t>(dds, 128), 99U);  // DXGI_FORMAT_BC7_UNORM_SRGB.
  EXPECT_EQ(dds.size(), 148U + 16 * (2 + 1 + 1 + 1));
  EXPECT_THAT(ErrorOf(Export(cooked, {"png", 5})).help, HasSubstr("0 to 4"));
  EXPECT_EQ(ErrorOf(Export(cooked, {"wav"})).code, ErrorCode::kUnsupported);
}

TEST(ConvertImage, GuessesUsageButLeavesPixelsAloneForAChosenFormat) {
  const Bytes png = SolidPng(4, 4, {128, 128, 244, 255});
  FakeCookContext context;
  EXPECT_EQ(Ok(ConvertImage(png, "art/wall_normal.png", "dds", context)).format, "bc5");
  context.settings.Set("format", "rgba8");
  EXPECT_EQ(Mips(Ok(ConvertImage(png, "wall_normal.png", "ktx2", context)).file)[0].Pixels()[0],
            MakePixel(128, 128, 244));
  EXPECT_THAT(ErrorOf(ConvertImage(png, "a.png", "gif", context)).help, HasSubstr(".dds"));
}

}  // namespace
}  // namespace galley
