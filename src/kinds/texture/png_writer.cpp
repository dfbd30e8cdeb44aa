#include <png.h>

#include <csetjmp>

#include "codecs/channels.h"
#include "kinds/texture/export.h"

namespace galley {
namespace {

struct PngShape {
  Extent size;
  int bits = 8;
  int color_type = PNG_COLOR_TYPE_RGBA;
};

void AppendToFile(png_structp png, png_bytep bytes, std::size_t size) {
  auto& file = *static_cast<Bytes*>(png_get_io_ptr(png));
  file.insert(file.end(), bytes, bytes + size);
}

/// libpng leaves by longjmp, so nothing here may have a destructor.
bool WriteRows(png_structp png, png_infop info, const PngShape& shape, ByteSpan samples, Bytes& file) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  png_set_write_fn(png, &file, AppendToFile, [](png_structp /*png*/) {});
  png_set_IHDR(png, info, shape.size.width, shape.size.height, shape.bits, shape.color_type,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
  png_set_compression_level(png, 3);
  png_write_info(png, info);
  const std::size_t stride = samples.size() / shape.size.height;
  for (std::size_t y = 0; y < shape.size.height; ++y) png_write_row(png, &samples[y * stride]);
  png_write_end(png, nullptr);
  return true;
}

Result<Bytes> WriteSamples(const PngShape& shape, ByteSpan samples) {
  Bytes file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const bool is_written = info != nullptr && WriteRows(png, info, shape, samples, file);
  png_destroy_write_struct(&png, &info);
  if (!is_written) return Error{ErrorCode::kSystem, "libpng could not write the picture"};
  return file;
}

}  // namespace

Result<Bytes> WritePng(const Image& image) {
  return WriteSamples({image.Size()}, image.View());
}

Result<Bytes> WriteWidePng(const FloatImage& image, bool is_gray) {
  const std::size_t channels = is_gray ? 1 : 4;
  Bytes samples(2 * channels * image.Size().Area());
  for (auto next = samples.begin(); const Light& pixel : image.Pixels()) {
    for (const float value : std::span(pixel).first(channels)) {
      const std::uint32_t stored = ToUnorm(value, 65535);
      *next++ = static_cast<std::uint8_t>(stored >> 8U);
      *next++ = static_cast<std::uint8_t>(stored);
    }
  }
  return WriteSamples({image.Size(), 16, is_gray ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGBA}, samples);
}

}  // namespace galley
