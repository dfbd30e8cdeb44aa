// One reader for each format of image file. A decoder is given an image of the size that its header reader
// found.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/big_endian.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/plain_image.h"

namespace galley {

bool LooksLikePng(ByteSpan file);
Result<ImageHeader> ReadPngHeader(ByteSpan file);

/// Returns the data of the first chunk of that type that comes before the pixels.
std::optional<ByteSpan> FindPngChunk(ByteSpan file, std::string_view type);

Status DecodePng(ByteSpan file, Image& image);
Status DecodeWidePng(ByteSpan file, FloatImage& image);

/// These are the two ways to decode a PNG. The first is quicker, and gives null for a rare or faulty file.
/// Floats are for files of 16 bits, and bytes for all others.
template <typename P>
std::unique_ptr<RowDecoder<P>> OpenOrdinaryPng(ByteSpan file);
template <typename P>
Status DecodeWithLibpng(ByteSpan file, BasicImage<P>& image);

/// Loads the pixels that a PNG stores with `channels` samples of 16 bits each.
void LoadWidePngRow(ByteSpan samples, std::size_t channels, std::span<Light> row);

bool LooksLikeJpeg(ByteSpan file);
Result<ImageHeader> ReadJpegHeader(ByteSpan file);
Status DecodeJpeg(ByteSpan file, Image& image);
std::unique_ptr<RowDecoder<Pixel>> OpenJpegRows(ByteSpan file);

/// What a JPEG has before its pixels.
struct JpegHead {
  std::vector<std::pair<std::uint8_t, ByteSpan>> segments;  ///< The marker and the data of each.
  ByteSpan frame;  ///< The frame header, which has at least 6 bytes. The last of those counts the channels.
};
Result<JpegHead> ReadJpegHead(ByteSpan file);

/// A JPEG that holds a strip or a tile of a TIFF.
struct JpegInTiff {
  ByteSpan tables;  ///< The tables that it shares with others, if any.
  ByteSpan stream;
  Extent size;  ///< Its width, and the rows that are wanted.
  std::size_t channels = 0;
  bool is_ycbcr = false;  ///< If this is true, the samples become RGB. Otherwise they stay as they are.
};

/// `out` has room for as many rows as the JPEG may have.
Status DecodeJpegSamples(const JpegInTiff& jpeg, std::span<std::uint8_t> out);

/// The standard leaves a JPEG decoder some freedom, so its version shapes the pixels.
std::string JpegLibraryVersion();

/// TGA has no signature, so this only tells that the header's fields make sense.
bool LooksLikeTga(ByteSpan file);
Result<ImageHeader> ReadTgaHeader(ByteSpan file);
Status DecodeTga(ByteSpan file, Image& image);

/// Returns null for a file that is run-length encoded or cut short.
std::unique_ptr<RowDecoder<Pixel>> OpenTgaRows(ByteSpan file);

bool LooksLikeBmp(ByteSpan file);
Result<ImageHeader> ReadBmpHeader(ByteSpan file);
Status DecodeBmp(ByteSpan file, Image& image);

bool LooksLikeWebp(ByteSpan file);
Result<ImageHeader> ReadWebpHeader(ByteSpan file);
Status DecodeWebp(ByteSpan file, Image& image);
std::string WebpLibraryVersion();

bool LooksLikePsd(ByteSpan file);
Result<ImageHeader> ReadPsdHeader(ByteSpan file);
template <typename P>
Status DecodePsd(ByteSpan file, BasicImage<P>& image, JobContext& context, AlphaReading alpha);

bool LooksLikeTiff(ByteSpan file);
Result<ImageHeader> ReadTiffHeader(ByteSpan file);
template <typename P>
Status DecodeTiff(ByteSpan file, BasicImage<P>& image, JobContext& context, AlphaReading alpha);

struct EmbeddedProfile {
  ByteSpan profile;          ///< It is empty if the file has none.
  std::size_t channels = 0;  ///< The channels of colour that the file's pixels have.
};
Result<EmbeddedProfile> FindPsdProfile(ByteSpan file);
Result<EmbeddedProfile> FindTiffProfile(ByteSpan file);

bool LooksLikeGif(ByteSpan file);
Result<ImageHeader> ReadGifHeader(ByteSpan file);
Status DecodeGif(ByteSpan file, Image& image);

/// The last two of these take both formats, and read only the largest mip.
bool LooksLikeDds(ByteSpan file);
bool LooksLikeKtx2(ByteSpan file);
Result<ImageHeader> ReadStoredTextureHeader(ByteSpan file);
template <typename P>
Status DecodeStoredTexture(ByteSpan file, BasicImage<P>& image, JobContext& context, AlphaReading alpha);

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

/// Calls `decode` for each part below `count` on the job's threads, and returns the error of the first that
/// fails.
Status DecodeInParts(std::size_t count, JobContext& context,
                     const std::function<Status(std::size_t)>& decode);

Error CutShort(std::string_view format);
Error Corrupt(std::string_view format, std::string_view cause);

}  // namespace galley
