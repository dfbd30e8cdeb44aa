// Unpacks one segment of a TIFF, which is a strip or a tile of one plane.
#pragma once

#include "codecs/image.h"
#include "galley/result.h"

namespace galley {

enum class TiffCompression : std::uint32_t {
  kNone = 1,
  kRunLengths = 2,
  kGroup3 = 3,
  kGroup4 = 4,
  kLzw = 5,
  kJpeg = 7,
  kDeflate = 8,
  kPackBits = 32773,
  kOldDeflate = 32946,
  kZstd = 50000,
};

enum class TiffPredictor : std::uint32_t { kNone = 1, kDifferences = 2, kFloatBytes = 3 };

/// What all the segments of one picture have in common.
struct TiffSegmentFormat {
  Extent size;
  std::size_t channels = 1;  ///< The samples that a pixel has in one plane.
  unsigned bits = 8;
  bool is_big_endian = false;
  TiffCompression compression = TiffCompression::kNone;
  TiffPredictor predictor = TiffPredictor::kNone;
  bool is_low_bit_first = false;
  bool has_two_dimensions = false;  ///< True if rows of Group 3 may be coded from the row above.
  bool is_ycbcr = false;
  Extent subsampling{1, 1};  ///< The pixels that share one pair of chroma samples, except in a JPEG.
  ByteSpan jpeg_tables;

  /// The caller has checked that the size is within the limits.
  std::size_t RowSize() const { return (size.width * channels * bits + 7) / 8; }
};

/// Fails for a compression or a predictor that is unknown, or does not suit the samples.
Status CheckTiffSegmentFormat(const TiffSegmentFormat& format);

/// Returns at least the first `rows` rows, in the file's byte order. They lie in `stored` or in `room`. A
/// JPEG's YCbCr becomes RGB.
Result<ByteSpan> UnpackTiffSegment(const TiffSegmentFormat& format, ByteSpan stored, std::uint32_t rows,
                                   Bytes& room);

/// Decodes the fax codes of ITU-T T.4 and T.6 into `out`, which must be zeros, and returns false if they are
/// damaged.
bool UnpackFax(const TiffSegmentFormat& format, ByteSpan stored, std::span<std::uint8_t> out);

}  // namespace galley
