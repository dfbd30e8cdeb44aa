// Ordinary PNGs: 8 bits, not interlaced, and valid. Anything else is left to libpng, which also words the
// errors.
#include <libdeflate.h>

#include <memory>
#include <vector>

#include "base/byte_io.h"
#include "codecs/png_filters.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

enum PngColor : std::uint8_t { kPngGray = 0, kPngRgb = 2, kPngPalette = 3, kPngGrayAlpha = 4, kPngRgba = 6 };

constexpr std::size_t kWorthTouching = std::size_t{32} << 20U;
constexpr std::size_t kPixelsInPage = 4096 / sizeof(Pixel);

struct PngChunks {
  std::vector<ByteSpan> data;
  ByteSpan palette;
  ByteSpan transparency;
};

std::optional<PngChunks> FindChunks(ByteSpan file) {
  PngChunks chunks;
  for (std::size_t at = 8; InBounds(at, 12, file.size());) {
    const std::size_t size = BigEndianAt(file, at, 4);
    if (!InBounds(at + 12, size, file.size()) ||
        libdeflate_crc32(0, &file[at + 4], size + 4) != BigEndianAt(file, at + 8 + size, 4))
      break;
    const std::string_view type = AsText(file.subspan(at + 4, 4));
    const ByteSpan content = file.subspan(at + 8, size);
    if (type == "IEND") return chunks;
    if (type == "IDAT") {
      chunks.data.push_back(content);
    } else if (type == "PLTE" || type == "tRNS") {
      if (!chunks.data.empty()) break;
      (type == "PLTE" ? chunks.palette : chunks.transparency) = content;
    } else if (at > 8 && type[0] < 'a') {
      break;
    }
    at += 12 + size;
  }
  return std::nullopt;
}

bool Inflate(const std::vector<ByteSpan>& pieces, std::span<std::uint8_t> out) {
  Bytes joined;
  if (pieces.size() > 1) {
    joined.reserve(static_cast<std::size_t>(pieces.back().data() - pieces.front().data()) +
                   pieces.back().size());
    for (const ByteSpan piece : pieces) joined.insert(joined.end(), piece.begin(), piece.end());
  }
  const ByteSpan stream = pieces.size() == 1 ? pieces.front() : ByteSpan(joined);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), &libdeflate_free_decompressor);
  return inflater && libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), out.data(),
                                                out.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

std::array<Pixel, 256> ColorsOf(std::uint8_t color, const PngChunks& chunks) {
  std::array<Pixel, 256> colors{};
  for (std::uint32_t i = 0; i < colors.size(); ++i) {
    const auto entry = [&](std::size_t c) {
      return 3 * i + 2 < chunks.palette.size() ? std::uint32_t{chunks.palette[3 * i + c]} : 0;
    };
    colors[i] = color != kPngPalette
                    ? MakePixel(i, i, i)
                    : MakePixel(entry(0), entry(1), entry(2),
                                i < chunks.transparency.size() ? chunks.transparency[i] : 255);
  }
  return colors;
}

}  // namespace

bool DecodeOrdinaryPng(ByteSpan file, Image& image, JobContext& context) {
  constexpr std::array<std::size_t, 7> kChannels = {1, 0, 3, 1, 2, 0, 4};
  const std::uint8_t color = file[25];
  if (BigEndianAt(file, 8, 4) != 13 || file[24] != 8 || color > kPngRgba || kChannels[color] == 0 ||
      BigEndianAt(file, 26, 3) != 0)
    return false;
  const std::optional<PngChunks> chunks = FindChunks(file);
  if (!chunks || chunks->data.empty()) return false;
  const bool has_palette = !chunks->palette.empty() && chunks->palette.size() % 3 == 0 &&
                           chunks->transparency.size() <= chunks->palette.size() / 3;
  if (color == kPngPalette ? !has_palette : !chunks->transparency.empty()) return false;

  const auto [width, height] = image.Size();
  const std::size_t channels = kChannels[color];
  const std::size_t stride = 1 + channels * width;
  const auto storage = std::make_unique_for_overwrite<std::uint8_t[]>(stride * height + 1);
  const std::span rows(storage.get(), stride * height + 1);
  rows.back() = 0;
  // Inflating is work for one thread. For a large image another meanwhile takes the first touch of each page.
  bool inflated = false;
  context.ParallelFor(image.View().size() > kWorthTouching ? 2 : 1, [&](std::size_t task) {
    if (task == 0) inflated = Inflate(chunks->data, rows.first(rows.size() - 1));
    for (std::size_t i = 0; task == 1 && i < image.Pixels().size(); i += kPixelsInPage) image.Pixels()[i] = 0;
  });
  if (!inflated) return false;
  for (std::size_t y = 0; y < height; ++y) {
    if (rows[y * stride] > 4) return false;
  }
  if (channels >= 3) {
    UnfilterToPixels(rows, channels, image);
    return true;
  }

  UnfilterBytes(rows, stride - 1, channels);
  const std::array<Pixel, 256> colors = ColorsOf(color, *chunks);
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* stored = &rows[y * stride + 1];
    for (Pixel& pixel : image.Row(y)) {
      pixel = channels == 1 ? colors[stored[0]] : MakePixel(stored[0], stored[0], stored[0], stored[1]);
      stored += channels;
    }
  }
  return true;
}

}  // namespace galley
