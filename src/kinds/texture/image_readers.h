// One reader for each format of image file. A decoder is given an image of the size that its header reader
// found.
#pragma once

#include <string>

#include "base/big_endian.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/plain_image.h"

namespace galley {

bool LooksLikePng(ByteSpan file);
Result<ImageHeader> ReadPngHeader(ByteSpan file);
Status DecodePng(ByteSpan file, Image& image);
Status DecodeWidePng(ByteSpan file, FloatImage& image);

/// These are the two ways to decode a PNG. The first is quicker, and gives null for a rare or faulty file.
/// Floats are for files of 16 bits, and bytes for all others.
template <typename P>
std::unique_ptr<RowDecoder<P>> OpenOrdinaryPng(ByteSpan file);
template <typename P>
Status DecodeWithLibpng(ByteSpan file, BasicImage<P>& image);

/// Returns the pixel that a PNG stores in `channels` samples of 16 bits.
Light WidePngPixel(const std::uint8_t* samples, std::size_t channels);

bool LooksLikeJpeg(ByteSpan file);
Result<ImageHeader> ReadJpegHeader(ByteSpan file);
Status DecodeJpeg(ByteSpan file, Image& image);
std::unique_ptr<RowDecoder<Pixel>> OpenJpegRows(ByteSpan file);

/// The standard leaves a JPEG decoder some freedom, so its version shapes the pixels.
std::string JpegLibraryVersion();

/// TGA has no signature, so this only tells that the header's fields make sense.
bool LooksLikeTga(ByteSpan file);
Result<ImageHeader> ReadTgaHeader(ByteSpan file);
Status DecodeTga(ByteSpan file, Image& image);

bool LooksLikeBmp(ByteSpan file);
Result<ImageHeader> ReadBmpHeader(ByteSpan file);
Status DecodeBmp(ByteSpan file, Image& image);

bool LooksLikeWebp(ByteSpan file);
Result<ImageHeader> ReadWebpHeader(ByteSpan file);
Status DecodeWebp(ByteSpan file, Image& image);
std::string WebpLibraryVersion();

bool LooksLikePsd(ByteSpan file);
Result<ImageHeader> ReadPsdHeader(ByteSpan file);
Status DecodePsd(ByteSpan file, Image& image);

bool LooksLikeRadiance(ByteSpan file);
Result<ImageHeader> ReadRadianceHeader(ByteSpan file);
Status DecodeRadiance(ByteSpan file, FloatImage& image);

bool LooksLikePlain(ByteSpan file);
Result<ImageHeader> ReadPlainHeader(ByteSpan file);
Status DecodePlain(ByteSpan file, Image& image);
Status DecodeWidePlain(ByteSpan file, FloatImage& image);

/// For a format whose writers leave spare bits at zero, where others store alpha without declaring it.
void MakeOpaqueIfClear(Image& image);

/// Whether an EXIF block, from its TIFF header on, gives any orientation but the stored one.
bool ExifRotates(ByteSpan tiff);

Error CutShort(std::string_view format);
Error Corrupt(std::string_view format, std::string_view cause);

}  // namespace galley
