#include <gmock/gmock.h>

#include "kinds/texture/cooking.h"
#include "support/disk.h"

namespace galley {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Pixel kRed = MakePixel(255, 0, 0);
constexpr Pixel kGreen = MakePixel(0, 255, 0);
constexpr Pixel kBlue = MakePixel(0, 0, 255);

constexpr Pixel Gray(std::uint32_t value, std::uint32_t alpha = 255) {
  return MakePixel(value, value, value, alpha);
}

std::vector<Pixel> Read(const Bytes& file) {
  return PixelsOf(Ok(Decode(file)));
}

/// A 2x2 image. `rest` is its palette, of `colors` 24-bit entries, and its pixels.
Bytes Tga(std::uint8_t type, std::uint8_t bits, std::uint8_t descriptor, const Bytes& rest,
          std::uint8_t colors = 0) {
  Bytes file = {1,    std::min<std::uint8_t>(colors, 1),
                type, 0,
                0,    colors,
                0,    24,
                0,    0,
                0,    0,
                2,    0,
                2,    0,
                bits, descriptor,
                'x'};
  std::ranges::copy(rest, std::back_inserter(file));
  return file;
}

TEST(Png, GrayOfEveryDepthFillsRedGreenAndBlue) {
  const auto gray = [](std::uint8_t depth, const Bytes& row) {
    return Read(PngBuilder(2, 1, PngBuilder::kGray, depth).Finish(row));
  };
  EXPECT_THAT(gray(1, {0, 0x80}), ElementsAre(Gray(255), Gray(0)));
  EXPECT_THAT(gray(2, {0, 0x60}), ElementsAre(Gray(85), Gray(170)));
  EXPECT_THAT(gray(4, {0, 0x1e}), ElementsAre(Gray(17), Gray(238)));
  EXPECT_THAT(gray(8, {0, 7, 200}), ElementsAre(Gray(7), Gray(200)));
  EXPECT_THAT(gray(16, {0, 0x00, 0xff, 0x80, 0x80}), ElementsAre(Gray(1), Gray(128)));
}

TEST(Png, AlphaSurvivesInEveryForm) {
  EXPECT_THAT(Read(PngBuilder(1, 1, PngBuilder::kGrayAlpha).Finish({0, 9, 77})), ElementsAre(Gray(9, 77)));
  EXPECT_THAT(Read(PngBuilder(1, 1, PngBuilder::kRgba, 16).Finish({0, 1, 1, 2, 2, 3, 3, 4, 4})),
              ElementsAre(MakePixel(1, 2, 3, 4)));
  EXPECT_THAT(Read(PngBuilder(2, 1, PngBuilder::kPalette, 4)
                       .Chunk("PLTE", {5, 5, 5, 255, 0, 0})
                       .Chunk("tRNS", {40})
                       .Finish({0, 0x01})),
              ElementsAre(Gray(5, 40), kRed));
  EXPECT_THAT(
      Read(
          PngBuilder(2, 1, PngBuilder::kRgb).Chunk("tRNS", {0, 3, 0, 3, 0, 3}).Finish({0, 3, 3, 3, 4, 4, 4})),
      ElementsAre(Gray(3, 0), Gray(4)));
}

TEST(Png, InterlacedPixelsLandInPlace) {
  // Passes 1, 4, 6 and 7 of Adam7 touch a 3x2 image.
  EXPECT_THAT(Read(PngBuilder(3, 2, PngBuilder::kGray, 8, true).Finish({0, 1, 0, 3, 0, 2, 0, 4, 5, 6})),
              ElementsAre(Gray(1), Gray(2), Gray(3), Gray(4), Gray(5), Gray(6)));
}

TEST(Png, EveryPrefixAndEveryDamagedByteIsAnError) {
  const Bytes file = SolidPng(3, 2, {1, 2, 3, 4});
  for (std::size_t at = 0; at < file.size(); ++at) {
    EXPECT_FALSE(Decode(ByteSpan(file).first(at))) << at;
    Bytes damaged = file;
    damaged[at] ^= 4U;
    EXPECT_FALSE(Decode(damaged)) << at;
  }
  EXPECT_THAT(ErrorOf(Decode(ByteSpan(file).first(50))).message, HasSubstr("cut short"));
}

TEST(Png, TooFewRowsAreAnError) {
  EXPECT_THAT(ErrorOf(Decode(PngBuilder(1, 2, PngBuilder::kGray).Finish({0, 1}))).message,
              HasSubstr("corrupt"));
}

TEST(Tga, EveryOriginComesOutUpright) {
  const Bytes pixels = {1, 2, 3, 4};
  EXPECT_THAT(Read(Tga(3, 8, 0x20, pixels)), ElementsAre(Gray(1), Gray(2), Gray(3), Gray(4)));
  EXPECT_THAT(Read(Tga(3, 8, 0x00, pixels)), ElementsAre(Gray(3), Gray(4), Gray(1), Gray(2)));
  EXPECT_THAT(Read(Tga(3, 8, 0x30, pixels)), ElementsAre(Gray(2), Gray(1), Gray(4), Gray(3)));
  EXPECT_THAT(Read(Tga(3, 8, 0x10, pixels)), ElementsAre(Gray(4), Gray(3), Gray(2), Gray(1)));
}

TEST(Tga, RunsMayCrossRowsButNotTheEnd) {
  const Bytes file = Tga(10, 32, 8, {0x82, 255, 0, 0, 255, 0x00, 1, 2, 3, 4});
  EXPECT_THAT(Read(file), ElementsAre(kBlue, MakePixel(3, 2, 1, 4), kBlue, kBlue));
  for (std::size_t size = 0; size < file.size(); ++size)
    EXPECT_FALSE(Decode(ByteSpan(file).first(size))) << size;
  EXPECT_FALSE(Decode(Tga(10, 24, 0, {0x84, 1, 2, 3})));
}

TEST(Tga, PalettesAndFiveBitColoursExpand) {
  EXPECT_THAT(Read(Tga(1, 8, 0x20, {0, 0, 255, 0, 255, 0, 0, 1, 1, 0}, 2)),
              ElementsAre(kRed, kGreen, kGreen, kRed));
  EXPECT_FALSE(Decode(Tga(1, 8, 0x20, {0, 0, 255, 0, 0, 0, 1}, 1)));
  EXPECT_THAT(Read(Tga(2, 16, 0x20, {0, 0x7c, 0xe0, 0x03, 0x1f, 0, 0, 0})),
              ElementsAre(kRed, kGreen, kBlue, Gray(0)));
}

TEST(Tga, UndeclaredAlphaOfAllZerosIsOpaque) {
  EXPECT_THAT(Read(Tga(10, 32, 0, {0x83, 9, 9, 9, 0})), testing::Each(Gray(9)));
  EXPECT_THAT(Read(Tga(10, 32, 0, {0x83, 9, 9, 9, 50})), testing::Each(Gray(9, 50)));
}

TEST(Tga, AFileWithoutRunsDecodesARowAtATime) {
  const auto by_rows = [](const Bytes& file) {
    Image image({2, 2});
    const auto decoder = OpenRowDecoder(file);
    if (!decoder || !decoder->DecodeUpTo(1, image) || !decoder->DecodeUpTo(2, image))
      return std::vector<Pixel>();
    return std::vector(image.Pixels().begin(), image.Pixels().end());
  };
  EXPECT_THAT(by_rows(Tga(3, 8, 0x20, {1, 2, 3, 4})), ElementsAre(Gray(1), Gray(2), Gray(3), Gray(4)));
  EXPECT_THAT(by_rows(Tga(3, 8, 0x10, {1, 2, 3, 4})), ElementsAre(Gray(4), Gray(3), Gray(2), Gray(1)));
  EXPECT_THAT(by_rows(Tga(1, 8, 0x20, {0, 0, 255, 0, 255, 0, 0, 1, 1, 0}, 2)),
              ElementsAre(kRed, kGreen, kGreen, kRed));
  // An undeclared alpha counts only if some of it is not zero.
  EXPECT_THAT(by_rows(Tga(3, 16, 0x20, {9, 0, 9, 0, 9, 0, 9, 0})),
              ElementsAre(Gray(9), Gray(9), Gray(9), Gray(9)));
  EXPECT_THAT(by_rows(Tga(3, 16, 0x20, {9, 0, 9, 0, 9, 0, 9, 5})),
              ElementsAre(Gray(9, 0), Gray(9, 0), Gray(9, 0), Gray(9, 5)));
  EXPECT_THAT(by_rows(Tga(3, 8, 0x20, {1, 2, 3})), testing::IsEmpty());
  EXPECT_THAT(by_rows(Tga(1, 8, 0x20, {0, 0, 255, 0, 0, 0, 1}, 1)), testing::IsEmpty());
}

TEST(ImageCorpus, SoundFilesDecodeAndCorruptOnesDoNot) {
  const auto corpus = Corpus();
  if (!corpus) GTEST_SKIP() << "no corpus";
  int count = 0;
  for (const char* folder : {"images/pngsuite", "images/tga"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*corpus / folder)) {
      if (entry.path().extension() != ".png" && entry.path().extension() != ".tga") continue;
      const bool corrupt = entry.path().parent_path().filename() == "corrupt";
      EXPECT_NE(static_cast<bool>(Decode(ReadBytes(entry.path()))), corrupt) << entry.path();
      ++count;
    }
  }
  EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace galley
