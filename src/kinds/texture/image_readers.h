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
Status DecodePng(ByteSpan file, Image& image, JobContext& context);

/// The two ways that DecodePng has. The first is quicker, and gives false for a rare or faulty file.
bool DecodeOrdinaryPng(ByteSpan file, Image& image, JobContext& context);
Status DecodeWithLibpng(ByteSpan file, Image& image);

bool LooksLikeJpeg(ByteSpan file);
Result<ImageHeader> ReadJpegHeader(ByteSpan file);
Status DecodeJpeg(ByteSpan file, Image& image);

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
Status DecodeRadiance(ByteSpan file, HalfImage& image, JobContext& context);

bool LooksLikePlain(ByteSpan file);
Result<ImageHeader> ReadPlainHeader(ByteSpan file);
Status DecodePlain(ByteSpan file, Image& image);
Status DecodePlainHalves(ByteSpan file, HalfImage& image, JobContext& context);

/// For a format whose writers leave spare bits at zero, where others store alpha without declaring it.
void MakeOpaqueIfClear(Image& image);

/// Whether an EXIF block, from its TIFF header on, gives any orientation but the stored one.
bool ExifRotates(ByteSpan tiff);

Error CutShort(std::string_view format);
Error Corrupt(std::string_view format, std::string_view cause);

}  // namespace galley
