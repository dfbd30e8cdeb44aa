#include "kinds/texture/tiff_segment.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/unpacking.h"

namespace galley {
namespace tiff_segment {
namespace {

bool IsFax(TiffCompression compression) {
  return compression >= TiffCompression::kRunLengths && compression <= TiffCompression::kGroup4;
}

Error UnknownCompression(TiffCompression compression) {
  constexpr std::array<std::pair<std::uint32_t, std::string_view>, 7> kNames = {{{6, "the JPEG of TIFF 6.0"},
                                                                                 {32909, "PixarLog"},
                                                                                 {34676, "LogLuv"},
                                                                                 {34712, "JPEG 2000"},
                                                                                 {34887, "LERC"},
                                                                                 {34925, "LZMA"},
                                                                                 {50001, "WebP"}}};
  const auto code = static_cast<std::uint32_t>(compression);
  std::string name = fmt::format("method {}", code);
  for (const auto& [known, known_name] : kNames) {
    if (known == code) name = known_name;
  }
  return Unsupported(fmt::format("the TIFF is compressed with {}, which galley does not read", name),
                     "save it with LZW or ZIP compression");
}

Bytes WithBitsReversed(ByteSpan stored) {
  Bytes reversed(stored.size());
  for (std::size_t i = 0; i < 8 * stored.size(); ++i)
    reversed[i / 8] |= static_cast<std::uint8_t>((unsigned{stored[i / 8]} >> i % 8 & 1U) << (7 - i % 8));
  return reversed;
}

std::optional<std::size_t> Decompress(const TiffSegmentFormat& format, ByteSpan stored, std::size_t needed,
                                      Bytes& room) {
  using enum TiffCompression;
  const std::span wanted = std::span(room).first(needed);
  if (IsFax(format.compression)) return UnpackFax(format, stored, wanted) ? needed : 0;
  if (format.compression == kPackBits) return UnpackBits(stored, wanted);
  if (format.compression == kZstd) return UnpackZstd(stored, room);
  if (format.compression == kDeflate || format.compression == kOldDeflate) return UnpackZlib(stored, room);
  if (format.compression == kLzw) {
    // The first code is always 256, so its bits tell the dialect.
    const bool is_old = stored.size() >= 2 && stored[0] == 0 && stored[1] % 2 == 1;
    return UnpackLzw(stored, is_old ? LzwDialect::kGif : LzwDialect::kTiff, 8, wanted);
  }
  std::copy_n(stored.begin(), std::min(stored.size(), needed), room.begin());
  return stored.size();
}

/// Each sample is stored as its difference from the same channel of the pixel before.
void AddDifferences(std::span<std::uint8_t> row, std::size_t sample_size, std::size_t channels,
                    bool is_big_endian) {
  const std::size_t back = sample_size * channels;
  if (sample_size == 1) {
    for (std::size_t at = back; at < row.size(); ++at)
      row[at] = static_cast<std::uint8_t>(row[at] + row[at - back]);
    return;
  }
  for (std::size_t sample = back; sample < row.size(); sample += sample_size) {
    unsigned sum = 0;
    for (std::size_t i = 0; i < sample_size; ++i) {
      const std::size_t at = sample + (is_big_endian ? sample_size - 1 - i : i);
      sum = (sum >> 8U) + row[at] + row[at - back];
      row[at] = static_cast<std::uint8_t>(sum);
    }
  }
}

/// A row of floats is stored as the highest byte of every sample, then the next byte of each, and so on.
void GatherFloatBytes(std::span<std::uint8_t> row, std::size_t sample_size, bool is_big_endian) {
  const Bytes planes(row.begin(), row.end());
  const std::size_t count = row.size() / sample_size;
  for (std::size_t byte = 0; byte < sample_size; ++byte) {
    const std::size_t place = is_big_endian ? byte : sample_size - 1 - byte;
    for (std::size_t i = 0; i < count; ++i) row[i * sample_size + place] = planes[byte * count + i];
  }
}

void UndoPredictor(const TiffSegmentFormat& format, std::span<std::uint8_t> rows) {
  const bool has_floats = format.predictor == TiffPredictor::kFloatBytes;
  for (; !rows.empty(); rows = rows.subspan(format.RowSize())) {
    const std::span row = rows.first(format.RowSize());
    AddDifferences(row, has_floats ? 1 : format.bits / 8, format.channels, format.is_big_endian);
    if (has_floats) GatherFloatBytes(row, format.bits / 8, format.is_big_endian);
  }
}

/// Subsampled YCbCr is stored in units: the luma of a few pixels, and then the two chroma samples that they
/// share.
std::size_t UnitsAcross(const TiffSegmentFormat& format) {
  return (format.size.width + format.subsampling.width - 1) / format.subsampling.width;
}

std::size_t SizeOfRows(const TiffSegmentFormat& format, std::uint32_t rows) {
  const Extent unit = format.subsampling;
  if (unit.Area() == 1) return format.RowSize() * rows;
  return UnitsAcross(format) * ((rows + unit.height - 1) / unit.height) * (unit.Area() + 2);
}

Bytes SpreadChroma(const TiffSegmentFormat& format, ByteSpan units, std::uint32_t rows) {
  const auto [across, down] = format.subsampling;
  const std::size_t lumas = format.subsampling.Area();
  Bytes pixels(format.RowSize() * rows);
  for (std::size_t i = 0; i < pixels.size() / 3; ++i) {
    const std::size_t x = i % format.size.width;
    const std::size_t y = i / format.size.width;
    const ByteSpan unit = units.subspan((y / down * UnitsAcross(format) + x / across) * (lumas + 2));
    pixels[3 * i] = unit[y % down * across + x % across];
    std::copy_n(&unit[lumas], 2, &pixels[3 * i + 1]);
  }
  return pixels;
}

}  // namespace
}  // namespace tiff_segment

Status CheckTiffSegmentFormat(const TiffSegmentFormat& format) {
  using enum TiffCompression;
  constexpr std::array kKnown = {kNone, kRunLengths, kGroup3,   kGroup4,     kLzw,
                                 kJpeg, kDeflate,    kPackBits, kOldDeflate, kZstd};
  if (std::ranges::count(kKnown, format.compression) == 0)
    return tiff_segment::UnknownCompression(format.compression);
  if (tiff_segment::IsFax(format.compression) && format.bits * format.channels != 1)
    return Corrupt("TIFF", "it has fax compression, and is not black and white");
  if (format.compression == kJpeg && format.bits != 8)
    return Unsupported("the TIFF holds a JPEG that does not have 8 bits a channel",
                       "save it with LZW or ZIP compression");
  const bool is_subsampled = format.subsampling != Extent{1, 1};
  if (format.predictor != TiffPredictor::kNone &&
      (format.bits % 8 != 0 || is_subsampled ||
       (format.predictor != TiffPredictor::kDifferences && format.predictor != TiffPredictor::kFloatBytes)))
    return Unsupported("the TIFF has a predictor that galley does not read",
                       "save it again from an image editor");
  const auto is_factor = [](std::uint32_t factor) { return factor == 1 || factor == 2 || factor == 4; };
  if (is_subsampled &&
      (format.channels != 3 || !is_factor(format.subsampling.width) || !is_factor(format.subsampling.height)))
    return Unsupported("the TIFF's chroma is subsampled in a way that galley does not read",
                       "save it as RGB");
  return {};
}

Result<ByteSpan> UnpackTiffSegment(const TiffSegmentFormat& format, ByteSpan stored, std::uint32_t rows,
                                   Bytes& room) {
  const std::size_t needed = tiff_segment::SizeOfRows(format, rows);
  const bool is_subsampled = format.subsampling.Area() > 1;
  if (format.compression == TiffCompression::kNone && !format.is_low_bit_first && !is_subsampled &&
      stored.size() >= needed)
    return stored;

  // The last strip may be padded to the size of the others.
  room.assign(tiff_segment::SizeOfRows(format, format.size.height), 0);
  if (format.compression == TiffCompression::kJpeg) {
    GALLEY_TRY(DecodeJpegSamples(
        {format.jpeg_tables, stored, {format.size.width, rows}, format.channels, format.is_ycbcr}, room));
    return ByteSpan(room);
  }
  const Bytes reversed = format.is_low_bit_first ? tiff_segment::WithBitsReversed(stored) : Bytes();
  if (tiff_segment::Decompress(format, format.is_low_bit_first ? ByteSpan(reversed) : stored, needed, room)
          .value_or(0) < needed)
    return Corrupt("TIFF", "a strip or tile does not unpack to its size");
  if (format.predictor != TiffPredictor::kNone)
    tiff_segment::UndoPredictor(format, std::span(room).first(needed));
  if (is_subsampled) room = tiff_segment::SpreadChroma(format, room, rows);
  return ByteSpan(room);
}

}  // namespace galley
