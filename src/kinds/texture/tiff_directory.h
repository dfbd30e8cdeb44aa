// The structure of TIFF and BigTIFF: a header that gives the byte order, then a chain of directories. Each
// directory is a list of tags that describes one picture.
#pragma once

#include <cstdint>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

enum class TiffTag : std::uint16_t {
  kSubfileType = 254,
  kWidth = 256,
  kHeight = 257,
  kBitsPerSample = 258,
  kCompression = 259,
  kPhotometric = 262,
  kFillOrder = 266,
  kStripOffsets = 273,
  kOrientation = 274,
  kSamplesPerPixel = 277,
  kRowsPerStrip = 278,
  kStripSizes = 279,
  kPlanarConfiguration = 284,
  kGroup3Options = 292,
  kPredictor = 317,
  kColorMap = 320,
  kTileWidth = 322,
  kTileHeight = 323,
  kTileOffsets = 324,
  kTileSizes = 325,
  kExtraSamples = 338,
  kSampleFormat = 339,
  kJpegTables = 347,
  kSubsampling = 530,
  kProfile = 34675,
};

/// The integers of one tag.
struct TiffValues {
  ByteSpan bytes;
  std::size_t value_size = 1;
  bool is_big_endian = false;

  std::size_t Count() const { return bytes.size() / value_size; }
  std::uint64_t At(std::size_t index, std::uint64_t otherwise = 0) const;
};

class TiffDirectory {
 public:
  /// `file` must outlive the directory.
  static Result<TiffDirectory> First(ByteSpan file);

  bool HasNext() const { return next_ != 0; }
  Result<TiffDirectory> Next() const { return At(next_); }

  /// Returns no values for a tag that is absent, is not of integers, or does not lie within the file.
  TiffValues Find(TiffTag tag) const;

  /// Returns the tag's first value, or `otherwise`. A larger value than 32 bits hold becomes the largest.
  std::uint32_t Get(TiffTag tag, std::uint32_t otherwise) const;

  bool IsBigEndian() const { return file_[0] == 'M'; }

 private:
  TiffDirectory(ByteSpan file, std::size_t offset_size) : file_(file), offset_size_(offset_size) {}

  Result<TiffDirectory> At(std::uint64_t offset) const;
  std::uint64_t Number(ByteSpan bytes) const;

  ByteSpan file_;
  std::size_t offset_size_;  ///< It is 4, or 8 in a BigTIFF.
  ByteSpan entries_;
  std::uint64_t next_ = 0;
};

}  // namespace galley
