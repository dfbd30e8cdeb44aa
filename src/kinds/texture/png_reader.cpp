#include <png.h>

#include <csetjmp>
#include <cstring>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

struct PngInput {
  ByteReader reader;
  std::string error;
};

void ReadBytes(png_structp png, png_bytep out, std::size_t size) {
  ByteReader& reader = static_cast<PngInput*>(png_get_io_ptr(png))->reader;
  const ByteSpan bytes = reader.Take(size);
  if (reader.Failed()) png_error(png, "cut short");
  if (size > 0) std::memcpy(out, bytes.data(), size);
}

[[noreturn]] void Fail(png_structp png, png_const_charp message) {
  static_cast<PngInput*>(png_get_error_ptr(png))->error = message;
  png_longjmp(png, 1);
}

void IgnoreWarning(png_structp /*png*/, png_const_charp /*message*/) {}

/// libpng leaves by longjmp, so nothing here may have a destructor.
/// Pixels of 16 bits are left as the PNG stores them, in the first half of each row of floats.
template <typename P>
bool ReadPixels(png_structp png, png_infop info, BasicImage<P>& image) {
  constexpr std::size_t kPixelSize = std::is_same_v<P, Pixel> ? 4 : 8;
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  // No optional chunk but tRNS changes the pixels, and editors write many that are large or wrong.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_read_info(png, info);
  png_set_expand(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  if (png_get_rowbytes(png, info) != image.Size().width * kPixelSize) png_error(png, "unknown pixel layout");
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t y = 0; y < image.Size().height; ++y) {
      png_read_row(png, reinterpret_cast<png_bytep>(image.Row(y).data()), nullptr);
    }
  }
  png_read_end(png, nullptr);
  return true;
}

template <typename P>
Status DecodeEitherWay(ByteSpan file, BasicImage<P>& image) {
  const std::unique_ptr<RowDecoder<P>> quick = OpenOrdinaryPng<P>(file);
  return quick && quick->DecodeUpTo(image.Size().height, image) ? Status() : DecodeWithLibpng(file, image);
}

}  // namespace

bool LooksLikePng(ByteSpan file) {
  return AsText(file).starts_with("\x89PNG\r\n\x1a\n");
}

Result<ImageHeader> ReadPngHeader(ByteSpan file) {
  if (file.size() < 33) return CutShort("PNG");
  if (AsText(file.subspan(12, 4)) != "IHDR") return Corrupt("PNG", "it does not start with a header");
  ImageHeader header = {"PNG", {BigEndianAt(file, 16, 4), BigEndianAt(file, 20, 4)}};
  if (file[24] == 16) header.samples = SampleType::k16Bits;
  if (const std::optional<ByteSpan> exif = FindPngChunk(file, "eXIf")) header.rotated = ExifRotates(*exif);
  // An animation of one frame is a still picture, if that frame is the one that IDAT holds.
  if (const std::optional<ByteSpan> control = FindPngChunk(file, "acTL"); control && control->size() >= 4)
    header.animated = BigEndianAt(*control, 0, 4) > 1 || !FindPngChunk(file, "fcTL");
  return header;
}

std::optional<ByteSpan> FindPngChunk(ByteSpan file, std::string_view type) {
  for (std::size_t at = 8; InBounds(at, 12, file.size());) {
    const std::size_t size = BigEndianAt(file, at, 4);
    const std::string_view found = AsText(file.subspan(at + 4, 4));
    if (found == "IDAT" || !InBounds(at + 12, size, file.size())) break;
    if (found == type) return file.subspan(at + 8, size);
    at += 12 + size;
  }
  return std::nullopt;
}

Status DecodePng(ByteSpan file, Image& image) {
  return DecodeEitherWay(file, image);
}

Status DecodeWidePng(ByteSpan file, FloatImage& image) {
  return DecodeEitherWay(file, image);
}

template <typename P>
Status DecodeWithLibpng(ByteSpan file, BasicImage<P>& image) {
  PngInput input = {ByteReader(file)};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, Fail, IgnoreWarning);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &input, ReadBytes);
  const bool started = info != nullptr;
  const bool decoded = started && ReadPixels(png, info, image);
  png_destroy_read_struct(&png, &info, nullptr);
  if constexpr (std::is_same_v<P, Light>) {
    // libpng leaves each row's samples in the first half of that row.
    Bytes stored(decoded ? 8 * std::size_t{image.Size().width} : 0);
    for (std::size_t y = 0; decoded && y < image.Size().height; ++y) {
      std::memcpy(stored.data(), image.Row(y).data(), stored.size());
      LoadWidePngRow(stored, 4, image.Row(y));
    }
  }
  if (decoded) return {};
  if (!started) return Error{ErrorCode::kSystem, "libpng could not start"};
  return input.reader.Failed() ? CutShort("PNG") : Corrupt("PNG", input.error);
}

template Status DecodeWithLibpng(ByteSpan, Image&);
template Status DecodeWithLibpng(ByteSpan, FloatImage&);

}  // namespace galley
