// GIF: a header and a palette, then extensions and frames up to a closing byte. The data of each of those are
// cut into pieces of up to 255 bytes. Only the first frame is decoded.
#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/unpacking.h"

namespace galley {
namespace {

struct GifFrame {
  std::uint32_t left = 0;
  std::uint32_t top = 0;
  Extent size;
  bool is_interlaced = false;
  ByteSpan palette;
  std::optional<std::uint8_t> transparent_index;
  unsigned symbol_bits = 0;
  ByteSpan pieces;
};

struct Gif {
  Extent size;
  GifFrame frame;
  bool is_animated = false;
};

/// Returns a run of pieces, each with the byte that gives its size, up to and including an empty one.
ByteSpan TakeGifPieces(ByteReader& reader) {
  ByteReader start = reader;
  while (!reader.Take(reader.Read<std::uint8_t>()).empty()) {
  }
  return start.Take(start.Remaining() - reader.Remaining());
}

ByteSpan TakeGifPalette(ByteReader& reader, unsigned flags) {
  return reader.Take((flags & 0x80U) != 0 ? std::size_t{6} << (flags & 7U) : 0);
}

void ReadGifFrame(ByteReader& reader, GifFrame& frame) {
  const auto fields = reader.Read<std::array<std::uint16_t, 4>>();
  const auto flags = reader.Read<std::uint8_t>();
  frame.left = fields[0];
  frame.top = fields[1];
  frame.size = {fields[2], fields[3]};
  frame.is_interlaced = (flags & 0x40U) != 0;
  if (const ByteSpan own = TakeGifPalette(reader, flags); !own.empty()) frame.palette = own;
  frame.symbol_bits = reader.Read<std::uint8_t>();
  frame.pieces = TakeGifPieces(reader);
}

Result<Gif> ParseGif(ByteSpan file) {
  constexpr std::uint8_t kGraphicControl = 0xf9;
  ByteReader reader(file.subspan(6));
  const auto screen = reader.Read<std::array<std::uint16_t, 2>>();
  const auto flags = reader.Read<std::array<std::uint8_t, 3>>()[0];
  Gif gif{.frame = {.palette = TakeGifPalette(reader, flags)}};
  bool has_frame = false;
  // Viewers pass over stray bytes between blocks, and do not miss the closing one.
  for (char kind = 0; kind != ';' && !gif.is_animated && reader.Remaining() > 0;) {
    kind = reader.Read<char>();
    if (kind == '!') {
      const auto label = reader.Read<std::uint8_t>();
      const ByteSpan data = TakeGifPieces(reader);
      if (label == kGraphicControl && !has_frame && data.size() > 4 && (data[1] & 1U) != 0)
        gif.frame.transparent_index = data[4];
    } else if (kind == ',') {
      gif.is_animated = std::exchange(has_frame, true);
      if (!gif.is_animated) ReadGifFrame(reader, gif.frame);
    }
  }
  if (reader.Failed() || !has_frame) return CutShort("GIF");
  if (gif.frame.symbol_bits < 1 || gif.frame.symbol_bits > 11)
    return Corrupt("GIF", "its codes have no valid size");
  gif.size = {std::max<std::uint32_t>(screen[0], gif.frame.left + gif.frame.size.width),
              std::max<std::uint32_t>(screen[1], gif.frame.top + gif.frame.size.height)};
  return gif;
}

/// A file with no palette is gray, and an index beyond the palette is black.
std::array<Pixel, 256> GifColors(const GifFrame& frame) {
  std::array<Pixel, 256> colors{};
  for (std::uint32_t i = 0; i < colors.size(); ++i) {
    const auto value = [&](std::size_t c) -> std::uint32_t {
      return frame.palette.empty() ? i : 3 * i < frame.palette.size() ? frame.palette[3 * i + c] : 0U;
    };
    colors[i] = MakePixel(value(0), value(1), value(2), frame.transparent_index == i ? 0 : 255);
  }
  return colors;
}

}  // namespace

bool LooksLikeGif(ByteSpan file) {
  return AsText(file).starts_with("GIF87a") || AsText(file).starts_with("GIF89a");
}

Result<ImageHeader> ReadGifHeader(ByteSpan file) {
  GALLEY_ASSIGN(const Gif gif, ParseGif(file));
  return ImageHeader{.format = "GIF", .size = gif.size, .animated = gif.is_animated};
}

Status DecodeGif(ByteSpan file, Image& image) {
  GALLEY_ASSIGN(const Gif gif, ParseGif(file));
  const GifFrame& frame = gif.frame;
  ByteWriter packed;
  for (ByteReader reader(frame.pieces); reader.Remaining() > 0;)
    packed.Append(reader.Take(reader.Read<std::uint8_t>()));
  Bytes indices(frame.size.Area());
  if (UnpackLzw(packed.View(), LzwDialect::kGif, frame.symbol_bits, indices) != indices.size())
    return Corrupt("GIF", "its first frame does not unpack to its size");

  // What the frame does not cover is transparent, as browsers show it.
  std::ranges::fill(image.Pixels(), 0);
  const std::array<Pixel, 256> colors = GifColors(frame);
  const std::uint8_t* next = indices.data();
  const auto fill_rows = [&](std::uint32_t first, std::uint32_t step) {
    for (std::uint32_t y = first; y < frame.size.height; y += step) {
      for (Pixel& pixel : image.Row(frame.top + y).subspan(frame.left, frame.size.width))
        pixel = colors[*next++];
    }
  };
  fill_rows(0, frame.is_interlaced ? 8 : 1);
  for (std::uint32_t step = 8; frame.is_interlaced && step > 1; step /= 2) fill_rows(step / 2, step);
  return {};
}

}  // namespace galley
