#include "formats/texture/ktx2.h"

#include <gmock/gmock.h>

#include "base/byte_io.h"
#include "support/results.h"

namespace galley {
namespace {

using testing::ElementsAre;

std::vector<std::uint32_t> Words(ByteSpan file, std::size_t offset, std::size_t count) {
  std::vector<std::uint32_t> words(count);
  std::memcpy(words.data(), &file[offset], 4 * count);
  return words;
}

std::vector<std::uint32_t> Descriptor(TextureFormat format, bool srgb) {
  const Bytes file = Ktx2File({format, srgb, 4, 4, 1, "color"}).Take();
  return Words(file, LoadAt<std::uint32_t>(file, 48), LoadAt<std::uint32_t>(file, 52) / 4);
}

Bytes Sample() {
  return Ktx2File({TextureFormat::kBc7, true, 10, 6, 4, "color"}).Take();
}

TEST(Ktx2, HeaderAndLevelIndexAreAsSpecified) {
  const Bytes file = Sample();
  EXPECT_TRUE(AsText(file).starts_with("\xabKTX 20\xbb\r\n\x1a\n"));
  EXPECT_THAT(Words(file, 12, 13), ElementsAre(146, 1, 10, 6, 0, 0, 1, 4, 0, 176, 44, 220, 48));
  // 3x2, 2x1, 1x1 and 1x1 blocks, stored smallest first from the next multiple of 16.
  EXPECT_THAT(Words(file, 80, 24), ElementsAre(336, 0, 96, 0, 96, 0, 304, 0, 32, 0, 32, 0, 288, 0, 16, 0, 16,
                                               0, 272, 0, 16, 0, 16, 0));
  EXPECT_EQ(file.size(), 432U);
  EXPECT_EQ(Ktx2Usage(file), "color");
}

TEST(Ktx2, TheFirstSlicesOpenWithoutTheRest) {
  const Bytes file = Ktx2File({TextureFormat::kBc7, true, 256, 128, 9, "color"}).Take();
  const std::vector<SliceInfo> slices = Ktx2Slices(file);
  ASSERT_EQ(slices.size(), 3U);
  SlicedBytes sliced(ByteSize{file.size()});
  for (std::size_t i = 0, start = 0; i < slices.size(); start = slices[i++].end.bytes) {
    sliced.Append(ByteSpan(file).subspan(start, slices[i].end.bytes - start));
    const TextureView view = test::Ok(TextureView::Open(sliced));
    const std::uint32_t side = 64U << i;
    EXPECT_EQ(std::tuple(view.FirstMip(), slices[i].elements), std::tuple(2 - i, side));
    EXPECT_EQ(view.Mip(view.FirstMip()).bytes.size(), side * side / 2);
    EXPECT_EQ(view.Mip(0).bytes.empty(), i < 2);
  }
}

TEST(Ktx2, DescriptorsAreAsSpecified) {
  EXPECT_THAT(Descriptor(TextureFormat::kBc7, true),
              ElementsAre(44, 0, 0x280002, 0x020186, 0x0303, 16, 0, 0x7f0000, 0, 0, ~0U));
  EXPECT_THAT(Descriptor(TextureFormat::kBc4, false),
              ElementsAre(44, 0, 0x280002, 0x010083, 0x0303, 8, 0, 0x3f0000, 0, 0, ~0U));
  EXPECT_THAT(
      Descriptor(TextureFormat::kBc5, false),
      ElementsAre(60, 0, 0x380002, 0x010084, 0x0303, 16, 0, 0x3f0000, 0, 0, ~0U, 0x013f0040, 0, 0, ~0U));
  EXPECT_THAT(Descriptor(TextureFormat::kRgba8, true),
              ElementsAre(92, 0, 0x580002, 0x020101, 0, 4, 0, 0x070000, 0, 0, 255, 0x01070008, 0, 0, 255,
                          0x02070010, 0, 0, 255, 0x1f070018, 0, 0, 255));
}

TEST(TextureView, GivesEachMipsSizeAndBytes) {
  const Bytes file = Sample();
  const TextureView view = test::Ok(TextureView::Open(file));
  EXPECT_EQ(view.Format(), TextureFormat::kBc7);
  EXPECT_EQ(view.VulkanFormat(), 146U);
  EXPECT_TRUE(view.IsSrgb());
  EXPECT_THAT((std::array{view.Width(), view.Height(), view.MipCount()}), ElementsAre(10, 6, 4));
  EXPECT_THAT((std::array{view.Mip(1).width, view.Mip(1).height, view.Mip(3).height}), ElementsAre(5, 3, 1));
  EXPECT_EQ(view.Mip(1).bytes.data(), &file[304]);
  EXPECT_EQ(view.Mip(1).bytes.size(), 32U);
  EXPECT_TRUE(view.Mip(4).bytes.empty());
}

TEST(TextureView, GivesDepthSwizzleAndOriginalSize) {
  using enum ChannelSource;
  const Bytes file =
      Ktx2File({.format = TextureFormat::kR8, .width = 3, .height = 5, .depth = 7, .original_size = {2, 4}})
          .Take();
  const TextureView view = test::Ok(TextureView::Open(file));
  EXPECT_THAT((std::array{view.Depth(), view.SliceCount(), view.LayerCount(), view.OriginalWidth(),
                          view.OriginalHeight()}),
              ElementsAre(7, 7, 0, 2, 4));
  EXPECT_THAT(view.GetSwizzle(), ElementsAre(kRed, kRed, kRed, kOne));
  EXPECT_EQ(view.Mip(0, 6).bytes.data(), &file[file.size() - 15]);
  EXPECT_THAT(std::string(AsText(file)), testing::HasSubstr(std::string("KTXswizzle\0rrr1\0", 16)));

  const Bytes plain = Sample();
  EXPECT_EQ(test::Ok(TextureView::Open(plain)).OriginalWidth(), 10U);
  EXPECT_THAT(test::Ok(TextureView::Open(plain)).GetSwizzle(), ElementsAre(kRed, kGreen, kBlue, kAlpha));
}

TEST(TextureView, RefusesEveryPrefix) {
  const Bytes file = Sample();
  for (auto end = file.begin(); end != file.end(); ++end)
    EXPECT_FALSE(TextureView::Open(Bytes(file.begin(), end)));
}

TEST(TextureView, NoDamagedByteLeadsOutsideTheFile) {
  for (std::size_t at = 0; at < 272; ++at) {
    for (const int flip : {0x01, 0x10, 0xff}) {
      Bytes file = Sample();
      file[at] = static_cast<std::uint8_t>(file[at] ^ flip);
      const auto view = TextureView::Open(file);
      if (!view) continue;
      EXPECT_LE(Ktx2Usage(file).size(), file.size());
      for (std::uint32_t level = 0; level < view->MipCount(); ++level) {
        const ByteSpan mip = view->Mip(level).bytes;
        EXPECT_TRUE(InBounds(static_cast<std::uint64_t>(mip.data() - file.data()), mip.size(), file.size()));
      }
    }
  }
}

}  // namespace
}  // namespace galley
