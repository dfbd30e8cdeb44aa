// Truevision TGA: an 18-byte header, an id, a palette, then pixels, plain or run-length encoded.
#include <algorithm>
#include <vector>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

constexpr std::size_t kHeaderSize = 18;

enum class TgaContent : std::uint8_t { kIndexed = 1, kColor = 2, kGray = 3 };

struct TgaHeader {
  explicit TgaHeader(ByteSpan file)
      : id_size(file[0]),
        content(static_cast<TgaContent>(file[2] & ~8U)),
        has_runs((file[2] & 8U) != 0),
        palette_first(LoadAt<std::uint16_t>(file, 3)),
        palette_count(file[1] != 0 ? LoadAt<std::uint16_t>(file, 5) : std::size_t{0}),
        palette_bits(file[7]),
        size{LoadAt<std::uint16_t>(file, 12), LoadAt<std::uint16_t>(file, 14)},
        pixel_bits(file[16]),
        alpha_bits(file[17] & 15U),
        right_first((file[17] & 16U) != 0),
        top_first((file[17] & 32U) != 0) {}

  std::size_t id_size;
  TgaContent content;
  bool has_runs;
  std::size_t palette_first;
  std::size_t palette_count;
  unsigned palette_bits;
  Extent size;
  unsigned pixel_bits;
  unsigned alpha_bits;
  bool right_first;
  bool top_first;
};

bool IsColorDepth(unsigned bits) {
  return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

Pixel ColorOf(ByteSpan stored, const TgaHeader& header) {
  if (stored.size() > 2)
    return MakePixel(stored[2], stored[1], stored[0], stored.size() == 4 ? stored[3] : 255);
  const unsigned packed = LoadAt<std::uint16_t>(stored, 0);
  const auto channel = [&](unsigned shift) { return ((packed >> shift & 31U) * 255 + 15) / 31; };
  return MakePixel(channel(10), channel(5), channel(0),
                   header.alpha_bits == 0 || packed >> 15U != 0 ? 255 : 0);
}

/// False if an index lies outside the palette.
bool Convert(ByteSpan stored, const TgaHeader& header, std::span<const Pixel> palette, std::span<Pixel> out) {
  const std::size_t size = stored.size() / out.size();
  for (std::size_t i = 0; i < out.size(); ++i) {
    const ByteSpan value = stored.subspan(i * size, size);
    if (header.content == TgaContent::kColor) {
      out[i] = ColorOf(value, header);
    } else if (header.content == TgaContent::kGray) {
      out[i] = MakePixel(value[0], value[0], value[0], size == 2 ? value[1] : 255);
    } else {
      const std::size_t index =
          (size == 2 ? LoadAt<std::uint16_t>(value, 0) : value[0]) - header.palette_first;
      if (index >= palette.size()) return false;
      out[i] = palette[index];
    }
  }
  return true;
}

Status ReadPixels(ByteReader& reader, const TgaHeader& header, std::span<const Pixel> palette,
                  std::span<Pixel> rest) {
  while (!rest.empty()) {
    const std::size_t packet = header.has_runs ? reader.Read<std::uint8_t>() : 0;
    const std::size_t count = header.has_runs ? (packet & 127U) + 1 : rest.size();
    if (count > rest.size()) return Corrupt("TGA", "a run goes past its last pixel");
    const std::size_t distinct = packet >= 128 ? 1 : count;
    const ByteSpan stored = reader.Take(distinct * ((header.pixel_bits + 7) / 8));
    if (reader.Failed()) return CutShort("TGA");
    if (!Convert(stored, header, palette, rest.first(distinct)))
      return Corrupt("TGA", "a pixel is outside its palette");
    std::ranges::fill(rest.subspan(distinct, count - distinct), rest[0]);
    rest = rest.subspan(count);
  }
  return {};
}

void TurnUpright(const TgaHeader& header, Image& image) {
  const std::size_t height = header.size.height;
  for (std::size_t y = 0; y < height; ++y) {
    if (!header.top_first && y < height / 2)
      std::ranges::swap_ranges(image.Row(y), image.Row(height - 1 - y));
    if (header.right_first) std::ranges::reverse(image.Row(y));
  }
}

/// Reads from the start of the file up to its pixels.
Result<std::vector<Pixel>> ReadPalette(ByteReader& reader, const TgaHeader& header) {
  reader.Take(kHeaderSize + header.id_size);
  std::vector<Pixel> palette(header.palette_count);
  for (Pixel& color : palette) {
    const ByteSpan stored = reader.Take((header.palette_bits + 7) / 8);
    if (reader.Failed()) return CutShort("TGA");
    color = ColorOf(stored, header);
  }
  return palette;
}

/// Decodes a file without runs. Its rows have one size, so any can be read first, whichever way up they lie.
class TgaRows final : public RowDecoder<Pixel> {
 public:
  TgaRows(const TgaHeader& header, std::vector<Pixel> palette, ByteSpan pixels)
      : header_(header), palette_(std::move(palette)), pixels_(pixels) {
    if (header_.alpha_bits < 8 && IsClear()) added_alpha_ = MakePixel(0, 0, 0, 255);
  }

  bool DecodeUpTo(std::uint32_t end_row, Image& image) override {
    for (; next_row_ < end_row; ++next_row_) {
      if (!ReadRow(next_row_, image.Row(next_row_))) return false;
    }
    return true;
  }

 private:
  bool ReadRow(std::size_t y, std::span<Pixel> row) const {
    const std::size_t size = pixels_.size() / header_.size.height;
    const std::size_t stored_row = header_.top_first ? y : header_.size.height - 1 - y;
    if (!Convert(pixels_.subspan(stored_row * size, size), header_, palette_, row)) return false;
    if (header_.right_first) std::ranges::reverse(row);
    for (Pixel& pixel : row) pixel |= added_alpha_;
    return true;
  }

  /// True if every alpha is zero. The first row nearly always shows that it is not.
  bool IsClear() const {
    std::vector<Pixel> row(header_.size.width);
    for (std::size_t y = 0; y < header_.size.height; ++y) {
      if (!ReadRow(y, row) || std::ranges::any_of(row, [](Pixel pixel) { return ChannelOf(pixel, 3) != 0; }))
        return false;
    }
    return true;
  }

  TgaHeader header_;
  std::vector<Pixel> palette_;
  ByteSpan pixels_;
  Pixel added_alpha_ = 0;
  std::uint32_t next_row_ = 0;
};

}  // namespace

bool LooksLikeTga(ByteSpan file) {
  if (file.size() < kHeaderSize || file[1] > 1) return false;
  const TgaHeader header(file);
  if (header.palette_count > 0 && !IsColorDepth(header.palette_bits)) return false;
  if (header.content == TgaContent::kColor) return IsColorDepth(header.pixel_bits);
  return (header.pixel_bits == 8 || header.pixel_bits == 16) &&
         (header.content == TgaContent::kGray ||
          (header.content == TgaContent::kIndexed && header.palette_count > 0));
}

Result<ImageHeader> ReadTgaHeader(ByteSpan file) {
  return ImageHeader{"TGA", TgaHeader(file).size};
}

Status DecodeTga(ByteSpan file, Image& image) {
  const TgaHeader header(file);
  ByteReader reader(file);
  GALLEY_ASSIGN(const std::vector<Pixel> palette, ReadPalette(reader, header));
  GALLEY_TRY(ReadPixels(reader, header, palette, image.Pixels()));
  TurnUpright(header, image);

  if (header.alpha_bits < 8) MakeOpaqueIfClear(image);
  return {};
}

std::unique_ptr<RowDecoder<Pixel>> OpenTgaRows(ByteSpan file) {
  const TgaHeader header(file);
  if (header.has_runs || header.size.Area() == 0) return nullptr;
  ByteReader reader(file);
  Result<std::vector<Pixel>> palette = ReadPalette(reader, header);
  const ByteSpan pixels = reader.Take(header.size.Area() * ((header.pixel_bits + 7) / 8));
  if (!palette || reader.Failed()) return nullptr;
  return std::make_unique<TgaRows>(header, *std::move(palette), pixels);
}

}  // namespace galley
