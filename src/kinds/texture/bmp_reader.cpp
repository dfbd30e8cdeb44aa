// Windows bitmap: a file header, an info header, perhaps masks and a palette, then rows, usually bottom
// first.
#include <algorithm>
#include <bit>
#include <vector>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

enum class BmpPacking : std::uint32_t { kPlain, kRuns8, kRuns4, kMasks, kMasksWithAlpha = 6 };

struct BmpHeader {
  std::size_t pixels_at = 0;
  std::size_t palette_at = 0;
  std::size_t palette_entry_size = 4;
  Extent size;
  bool top_first = false;
  unsigned bits = 0;
  BmpPacking packing = BmpPacking::kPlain;
  std::array<std::uint32_t, 4> masks{};
};

Result<BmpHeader> ParseBmpHeader(ByteSpan file) {
  const std::size_t info_size = LoadAt<std::uint32_t>(file, 14);
  if (!InBounds(14, info_size, file.size())) return CutShort("BMP");
  BmpHeader header{LoadAt<std::uint32_t>(file, 10), 14 + info_size};
  if (info_size == 12) {
    header.palette_entry_size = 3;
    header.size = {LoadAt<std::uint16_t>(file, 18), LoadAt<std::uint16_t>(file, 20)};
    header.bits = LoadAt<std::uint16_t>(file, 24);
  } else {
    const auto height = LoadAt<std::int32_t>(file, 22);
    header.size = {LoadAt<std::uint32_t>(file, 18),
                   static_cast<std::uint32_t>(std::abs(std::int64_t{height}))};
    header.top_first = height < 0;
    header.bits = LoadAt<std::uint16_t>(file, 28);
    header.packing = LoadAt<BmpPacking>(file, 30);
  }

  header.masks = header.bits == 16
                     ? std::array{0x7c00U, 0x3e0U, 0x1fU, 0U}
                     : std::array{0xff0000U, 0xff00U, 0xffU, header.bits == 32 ? 0xff000000U : 0};
  const bool has_masks =
      header.packing == BmpPacking::kMasks || header.packing == BmpPacking::kMasksWithAlpha;
  if (has_masks) {
    const std::size_t count = info_size >= 56 || header.packing == BmpPacking::kMasksWithAlpha ? 4 : 3;
    if (!InBounds(54, 4 * count, file.size())) return CutShort("BMP");
    for (std::size_t c = 0; c < 4; ++c)
      header.masks[c] = c < count ? LoadAt<std::uint32_t>(file, 54 + 4 * c) : 0;
  }
  const bool is_known = has_masks ? header.bits == 16 || header.bits == 32
                        : header.packing == BmpPacking::kPlain
                            ? header.bits == 24 || (std::has_single_bit(header.bits) && header.bits <= 32)
                        : header.packing == BmpPacking::kRuns8
                            ? header.bits == 8
                            : header.packing == BmpPacking::kRuns4 && header.bits == 4;
  if (!is_known)
    return Unsupported("the BMP has a depth or a compression that galley does not read", "save it as PNG");
  if (header.pixels_at < header.palette_at) return Corrupt("BMP", "its pixels start within its header");
  if (header.pixels_at > file.size()) return CutShort("BMP");
  return header;
}

/// Entries that the file lacks are black, as in a viewer.
std::array<Pixel, 256> ReadBmpPalette(ByteSpan file, const BmpHeader& header) {
  std::array<Pixel, 256> palette;
  palette.fill(MakePixel(0, 0, 0));
  const std::size_t count =
      std::min(palette.size(), (header.pixels_at - header.palette_at) / header.palette_entry_size);
  for (std::size_t i = 0; i < count; ++i) {
    const ByteSpan entry = file.subspan(header.palette_at + i * header.palette_entry_size);
    palette[i] = MakePixel(entry[2], entry[1], entry[0]);
  }
  return palette;
}

unsigned IndexAt(ByteSpan bytes, std::size_t x, unsigned bits) {
  return unsigned{bytes[x * bits / 8]} >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
}

Pixel Unmask(std::uint32_t stored, const std::array<std::uint32_t, 4>& masks) {
  const auto channel = [&](std::size_t c) {
    const std::uint64_t mask = masks[c];
    return mask == 0 ? (c == 3 ? 255U : 0U)
                     : static_cast<std::uint32_t>(((stored & mask) * 255 + mask / 2) / mask);
  };
  return MakePixel(channel(0), channel(1), channel(2), channel(3));
}

Status ReadBmpRows(ByteReader& reader, const BmpHeader& header, const std::array<Pixel, 256>& palette,
                   Image& image) {
  const std::size_t row_size = (std::size_t{header.size.width} * header.bits + 7) / 8;
  for (std::size_t y = 0; y < header.size.height; ++y) {
    reader.Take(y == 0 ? 0 : (4 - row_size % 4) % 4);
    const ByteSpan row = reader.Take(row_size);
    if (reader.Failed()) return CutShort("BMP");
    const std::span<Pixel> out = image.Row(y);
    for (std::size_t x = 0; x < out.size(); ++x) {
      out[x] = header.bits <= 8    ? palette[IndexAt(row, x, header.bits)]
               : header.bits == 24 ? MakePixel(row[3 * x + 2], row[3 * x + 1], row[3 * x])
                                   : Unmask(header.bits == 16 ? LoadAt<std::uint16_t>(row, 2 * x)
                                                              : LoadAt<std::uint32_t>(row, 4 * x),
                                            header.masks);
    }
  }
  return {};
}

Status ReadBmpRuns(ByteReader& reader, const BmpHeader& header, const std::array<Pixel, 256>& palette,
                   Image& image) {
  std::ranges::fill(image.Pixels(), palette[0]);
  for (std::size_t x = 0, y = 0; y < header.size.height;) {
    const auto [count, value] = reader.Read<std::array<std::uint8_t, 2>>();
    const bool is_literal = count == 0 && value > 2;
    const std::size_t length = is_literal ? value : count;
    const std::array repeated = {value};
    const ByteSpan stored =
        is_literal ? reader.Take((length * header.bits + 15) / 16 * 2) : ByteSpan(repeated);
    if (reader.Failed()) return CutShort("BMP");
    // Some writers encode a row's padding too.
    for (std::size_t i = 0; i < length && x < header.size.width; ++i, ++x)
      image.Row(y)[x] = palette[IndexAt(stored, is_literal ? i : i % (8 / header.bits), header.bits)];
    if (length > 0) continue;
    if (value == 1) break;
    const auto [right, up] =
        value == 2 ? reader.Read<std::array<std::uint8_t, 2>>() : std::array<std::uint8_t, 2>{0, 1};
    x = value == 2 ? x + right : 0;
    y += up;
  }
  return {};
}

}  // namespace

bool LooksLikeBmp(ByteSpan file) {
  constexpr std::array kInfoSizes = {12U, 40U, 52U, 56U, 64U, 108U, 124U};
  return file.size() >= 18 && AsText(file).starts_with("BM") &&
         std::ranges::count(kInfoSizes, LoadAt<std::uint32_t>(file, 14)) > 0;
}

Result<ImageHeader> ReadBmpHeader(ByteSpan file) {
  GALLEY_ASSIGN(const BmpHeader header, ParseBmpHeader(file));
  return ImageHeader{"BMP", header.size};
}

Status DecodeBmp(ByteSpan file, Image& image) {
  GALLEY_ASSIGN(const BmpHeader header, ParseBmpHeader(file));
  ByteReader reader(file.subspan(header.pixels_at));
  const bool has_runs = header.packing == BmpPacking::kRuns8 || header.packing == BmpPacking::kRuns4;
  GALLEY_TRY((has_runs ? ReadBmpRuns : ReadBmpRows)(reader, header, ReadBmpPalette(file, header), image));
  for (std::size_t y = 0; !header.top_first && y < header.size.height / 2; ++y)
    std::ranges::swap_ranges(image.Row(y), image.Row(header.size.height - 1 - y));
  if (header.packing == BmpPacking::kPlain) MakeOpaqueIfClear(image);
  return {};
}

}  // namespace galley
