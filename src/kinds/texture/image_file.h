// Image files as artists save them. The format is told from the content, never from the name.
#pragma once

#include <memory>
#include <string_view>

#include "codecs/channels.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

/// How a file stores each channel of a pixel.
enum class SampleType : std::uint8_t {
  k8Bits,   ///< An integer of 8 bits or fewer.
  k16Bits,  ///< An integer of more than 8 bits.
  kFloat,   ///< A number of any size. As colour, it is linear light.
};

enum class TextureLayout : std::uint8_t { kFlat, kCube, kArray, kVolume };

/// Whether to read an alpha that is probably not meant as one.
enum class AlphaReading : std::uint8_t { kAuto, kStored };

struct ImageHeader {
  std::string_view format;  ///< Such as "PNG".
  Extent size;              ///< The size of the decoded picture, with all its layers.
  bool rotated = false;     ///< Its EXIF data tell viewers to turn or mirror it.
  bool animated = false;
  SampleType samples = SampleType::k8Bits;

  /// A file that holds a cube, an array or a volume decodes to its faces, layers or slices, one below the
  /// other.
  TextureLayout layout = TextureLayout::kFlat;
  std::uint32_t layers = 1;

  Extent LayerSize() const { return {size.width, size.height / layers}; }
};

/// `size` is that of one layer.
Status CheckImageLimits(Extent size, JobContext& context, std::uint32_t layers = 1);

/// OpenEXR is read in galley-worker, and by nothing below.
bool LooksLikeExr(ByteSpan file);

/// Reads no pixels.
Result<ImageHeader> ReadImageHeader(ByteSpan file);

/// Returns the pixels with no colour profile applied but that of CMYK. Wider integers are rounded to 8 bits,
/// and floats are taken as light and clipped to sRGB. A file that is cut short, corrupt or past a limit is an
/// error.
Result<Image> DecodeImage(ByteSpan file, JobContext& context, AlphaReading alpha = AlphaReading::kAuto);

/// Returns the pixels at full precision. Integers are only scaled. Floats may be negative, infinite or NaN.
Result<FloatImage> DecodeFloatImage(ByteSpan file, JobContext& context,
                                    AlphaReading alpha = AlphaReading::kAuto);

/// Decodes a file a band at a time, from the top down, so that its first rows can be cooked meanwhile.
template <typename P>
class RowDecoder {
 public:
  virtual ~RowDecoder() = default;

  /// Fills the rows of `image` from where the last call ended up to `end_row`. It never reads earlier rows
  /// again. It returns false for a fault, which DecodeImage can name.
  virtual bool DecodeUpTo(std::uint32_t end_row, BasicImage<P>& image) = 0;
};

/// These return null for a file that can only be decoded whole. The caller checks the limits, and calls
/// ReportImageHeader. The first is for 8-bit files, and the second for others.
std::unique_ptr<RowDecoder<Pixel>> OpenRowDecoder(ByteSpan file);
std::unique_ptr<RowDecoder<Light>> OpenFloatRowDecoder(ByteSpan file);

/// Reports what a header tells of that decoding leaves out. DecodeImage and DecodeFloatImage call it.
void ReportImageHeader(const ImageHeader& header, JobContext& context);

/// Of the libraries that have some freedom in how they decode.
std::string ImageLibraryVersions();

/// `extension` is in lower case, without the dot.
bool IsImageExtension(std::string_view extension);
void WarnIfMisnamed(const ImageHeader& header, std::string_view extension, JobContext& context);

/// A picture of more pixels than this is cooked in bands.
inline constexpr std::size_t kLargePicture = std::size_t{2048} * 2048;

/// Roughly the most that decoding, filtering and encoding the image take.
ByteSize CookMemory(const ImageHeader& header);

}  // namespace galley
