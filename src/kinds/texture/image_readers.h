// One reader for each format of image file. A decoder is given an image of the size that its header reader
// found.
#pragma once

#include <string>

#include "kinds/texture/image_file.h"

namespace galley {

bool LooksLikePng(ByteSpan file);
Result<ImageHeader> ReadPngHeader(ByteSpan file);
Status DecodePng(ByteSpan file, Image& image);

bool LooksLikeJpeg(ByteSpan file);
Result<ImageHeader> ReadJpegHeader(ByteSpan file);
Status DecodeJpeg(ByteSpan file, Image& image);

/// The standard leaves a JPEG decoder some freedom, so its version shapes the pixels.
std::string JpegLibraryVersion();

/// TGA has no signature, so this only tells that the header's fields make sense.
bool LooksLikeTga(ByteSpan file);
Result<ImageHeader> ReadTgaHeader(ByteSpan file);
Status DecodeTga(ByteSpan file, Image& image);

/// Whether an EXIF block, from its TIFF header on, gives any orientation but the stored one.
bool ExifRotates(ByteSpan tiff);

Error CutShort(std::string_view format);
Error Corrupt(std::string_view format, std::string_view cause);

/// The caller has checked the bounds.
inline std::uint32_t BigEndianAt(ByteSpan bytes, std::size_t offset, std::size_t size) {
  std::uint32_t value = 0;
  for (const std::uint8_t byte : bytes.subspan(offset, size)) value = value << 8U | byte;
  return value;
}

}  // namespace galley
