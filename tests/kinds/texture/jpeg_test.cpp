#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

#include "kinds/texture/cooking.h"

namespace galley {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

struct JpegRecipe {
  J_COLOR_SPACE given = JCS_RGB;
  J_COLOR_SPACE stored = JCS_YCbCr;
  Bytes color = {200, 100, 50};
  bool progressive = false;
  Bytes exif;
};

/// 24x16, of one colour.
Bytes MakeJpeg(const JpegRecipe& recipe) {
  jpeg_compress_struct state{};
  jpeg_error_mgr errors{};
  state.err = jpeg_std_error(&errors);
  jpeg_create_compress(&state);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&state, &buffer, &size);
  state.image_width = 24;
  state.image_height = 16;
  state.input_components = static_cast<int>(recipe.color.size());
  state.in_color_space = recipe.given;
  jpeg_set_defaults(&state);
  jpeg_set_colorspace(&state, recipe.stored);
  jpeg_set_quality(&state, 100, TRUE);
  if (recipe.progressive) jpeg_simple_progression(&state);
  jpeg_start_compress(&state, TRUE);
  if (!recipe.exif.empty())
    jpeg_write_marker(&state, JPEG_APP0 + 1, recipe.exif.data(), static_cast<unsigned>(recipe.exif.size()));
  Bytes row(24 * recipe.color.size());
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = recipe.color[i % recipe.color.size()];
  for (JSAMPROW start = row.data(); state.next_scanline < 16;) jpeg_write_scanlines(&state, &start, 1);
  jpeg_finish_compress(&state);
  jpeg_destroy_compress(&state);
  Bytes file(buffer, buffer + size);
  std::free(buffer);
  return file;
}

double ErrorAgainst(Pixel color, const JpegRecipe& recipe) {
  return MeanSquaredError(MakeImage({24, 16}, [&](auto, auto) { return color; }),
                          Ok(Decode(MakeJpeg(recipe))), 4);
}

TEST(Jpeg, ProgressiveGrayAndCmykHaveTheRightColours) {
  EXPECT_LE(ErrorAgainst(MakePixel(200, 100, 50), {}), 1);
  EXPECT_LE(ErrorAgainst(MakePixel(200, 100, 50), {.progressive = true}), 1);
  EXPECT_LE(ErrorAgainst(MakePixel(90, 90, 90), {JCS_GRAYSCALE, JCS_GRAYSCALE, {90}}), 1);
  // No cyan, half magenta, full yellow and a fifth of black, inverted as Photoshop stores them.
  for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
    EXPECT_LE(ErrorAgainst(MakePixel(204, 102, 0), {JCS_CMYK, stored, {255, 128, 0, 204}}), 1);
  }
}

TEST(Jpeg, EveryPrefixIsAnError) {
  for (const bool progressive : {false, true}) {
    const Bytes file = MakeJpeg({.progressive = progressive});
    for (std::size_t size = 3; size < file.size(); ++size) {
      EXPECT_THAT(ErrorOf(Decode(ByteSpan(file).first(size))).message, HasSubstr("cut short")) << size;
    }
  }
}

TEST(Jpeg, MissingScanDataIsAnErrorEvenWithAnEndMarker) {
  Bytes file = MakeJpeg({});
  file.erase(file.end() - 8, file.end() - 2);
  EXPECT_THAT(ErrorOf(Decode(file)).message, HasSubstr("corrupt"));
}

TEST(Jpeg, ExifRotationKeepsStoredOrderAndWarns) {
  const Bytes big = {'E', 'x', 'i', 'f',  0, 0, 'M', 'M', 0, 42, 0, 0, 0, 8,
                     0,   1,   1,   0x12, 0, 3, 0,   0,   0, 1,  0, 6, 0, 0};
  const Bytes little = {'E', 'x', 'i',  'f', 0, 0, 'I', 'I', 42, 0, 8, 0, 0, 0,
                        1,   0,   0x12, 1,   3, 0, 1,   0,   0,  0, 6, 0, 0, 0};
  for (const Bytes& exif : {big, little}) {
    FakeCookContext context;
    EXPECT_EQ(Ok(DecodeImage(MakeJpeg({.exif = exif}), context)).Size(), (Extent{24, 16}));
    EXPECT_THAT(context.warnings, ElementsAre(HasSubstr("EXIF")));
  }
  Bytes upright = big;
  upright[25] = 1;
  EXPECT_FALSE(Ok(ReadImageHeader(MakeJpeg({.exif = upright}))).rotated);
}

TEST(Jpeg, NamedPngIsReadByContentWithAWarning) {
  for (const auto& [extension, warnings] : {std::pair{"png", 1U}, {"jpeg", 0U}}) {
    FakeImportContext context;
    context.source = MakeJpeg({});
    context.extension = extension;
    Ok(MakeTextureModule().importers.at(0)->Import(context));
    EXPECT_EQ(context.warnings.size(), warnings);
    EXPECT_TRUE(context.assets.at(0).product_is_source);
    EXPECT_GE(context.assets.at(0).cook_memory.bytes, 24U * 16 * 4);
  }
}

}  // namespace
}  // namespace galley
