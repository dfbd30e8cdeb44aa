// Photoshop: a header, then sections for the palette, resources and layers, then the composite, one channel
// after another. Only the composite is read. Every number is big-endian.
#include <algorithm>
#include <bit>

#include "base/byte_io.h"
#include "base/try.h"
#include "codecs/channels.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

enum class PsdMode : std::uint8_t { kGray = 1, kIndexed = 2, kRgb = 3, kDuotone = 8 };

struct Psd {
  std::size_t channels = 0;
  std::size_t sample_size = 1;
  PsdMode mode = PsdMode::kRgb;
  ByteSpan palette;
  bool is_matted =
      false;  ///< Its first extra channel is transparency, and its colours are blended with white.
  ByteSpan composite;

  std::size_t Colors() const { return mode == PsdMode::kRgb ? 3 : 1; }
};

std::uint32_t ReadBigEndian(ByteReader& reader, std::size_t size) {
  const ByteSpan bytes = reader.Take(size);
  return BigEndianAt(bytes, 0, bytes.size());
}

ByteSpan TakeSection(ByteReader& reader) {
  return reader.Take(ReadBigEndian(reader, 4));
}

/// Without "Maximize Compatibility", a layered file's composite is blank.
bool HasRealComposite(ByteSpan resources) {
  constexpr std::uint32_t kVersionInfo = 1057;
  for (ByteReader reader(resources); reader.Remaining() > 0;) {
    reader.Take(4);
    const std::uint32_t id = ReadBigEndian(reader, 2);
    reader.Take(ReadBigEndian(reader, 1) | 1U);
    const ByteSpan data = TakeSection(reader);
    reader.Take(data.size() % 2);
    if (id == kVersionInfo && data.size() > 4) return data[4] != 0;
  }
  return true;
}

/// Told by a negative count of layers, or in a deeper file by a block after them.
bool IsMatted(ByteSpan layer_section) {
  ByteReader reader(layer_section);
  if (const ByteSpan layers = TakeSection(reader); !layers.empty()) return layers[0] >= 0x80;
  TakeSection(reader);
  while (reader.Remaining() > 0) {
    const std::string_view key = AsText(reader.Take(8));
    const ByteSpan data = TakeSection(reader);
    reader.Take((4 - data.size() % 4) % 4);
    if (key.starts_with("8BIMMt") || (key.starts_with("8BIMLr") && !data.empty() && data[0] >= 0x80))
      return true;
  }
  return false;
}

Result<Psd> ParsePsd(ByteSpan file) {
  if (file.size() < 26) return CutShort("PSD");
  if (BigEndianAt(file, 4, 2) != 1)
    return Unsupported("this is a large Photoshop document (PSB)", "save it as PSD or PNG");
  const std::uint32_t depth = BigEndianAt(file, 22, 2);
  const std::uint32_t mode = BigEndianAt(file, 24, 2);
  if ((depth != 8 && depth != 16 && depth != 32) || ((mode < 1 || mode > 3) && mode != 8))
    return Unsupported("the PSD is not in RGB, gray or indexed colour",
                       "choose Image > Mode > RGB Color, and save it again");

  Psd psd{BigEndianAt(file, 12, 2), depth / 8, static_cast<PsdMode>(mode)};
  ByteReader reader(file.subspan(26));
  psd.palette = TakeSection(reader);
  const bool is_real = HasRealComposite(TakeSection(reader));
  psd.is_matted = IsMatted(TakeSection(reader));
  psd.composite = reader.Take(reader.Remaining());
  if (reader.Failed()) return CutShort("PSD");
  if (!is_real)
    return Unsupported("the PSD has layers but no composite", "save it again with Maximize Compatibility on");
  if (psd.channels < psd.Colors() || (psd.mode == PsdMode::kIndexed && psd.palette.size() < 768))
    return Corrupt("PSD", "it lacks a colour channel or its palette");
  return psd;
}

bool UnpackBits(ByteSpan packed, std::span<std::uint8_t> row) {
  for (ByteReader reader(packed); !row.empty();) {
    const int code = (reader.Read<std::uint8_t>() ^ 0x80) - 0x80;
    const auto count = static_cast<std::size_t>(code == -128 ? 0 : std::abs(code) + 1);
    const ByteSpan stored = reader.Take(code < 0 ? std::min<std::size_t>(count, 1) : count);
    if (reader.Failed() || count > row.size()) return false;
    for (std::size_t i = 0; i < count; ++i) row[i] = stored[code < 0 ? 0 : i];
    row = row.subspan(count);
  }
  return true;
}

std::uint32_t SampleAt(ByteSpan row, std::size_t x, const Psd& psd, bool is_alpha) {
  const std::uint32_t stored = BigEndianAt(row, x * psd.sample_size, psd.sample_size);
  if (psd.sample_size == 4)
    return ToStored(std::bit_cast<float>(stored), is_alpha ? Transfer::kLinear : Transfer::kSrgb);
  return psd.sample_size == 2 ? (stored * 255 + 32767) / 65535 : stored;
}

Pixel Unmatted(Pixel pixel) {
  const int alpha = ChannelOf(pixel, 3);
  const auto color = [&](int c) {
    return static_cast<std::uint32_t>(
        std::clamp(((ChannelOf(pixel, c) - (255 - alpha)) * 255 + alpha / 2) / alpha, 0, 255));
  };
  return alpha == 0 ? pixel : MakePixel(color(0), color(1), color(2), ChannelOf(pixel, 3));
}

}  // namespace

bool LooksLikePsd(ByteSpan file) {
  return AsText(file).starts_with("8BPS");
}

Result<ImageHeader> ReadPsdHeader(ByteSpan file) {
  GALLEY_TRY(ParsePsd(file));
  return ImageHeader{"PSD", {BigEndianAt(file, 18, 4), BigEndianAt(file, 14, 4)}};
}

Status DecodePsd(ByteSpan file, Image& image) {
  GALLEY_ASSIGN(const Psd psd, ParsePsd(file));
  const auto [width, height] = image.Size();
  ByteReader reader(psd.composite);
  const std::uint32_t packing = ReadBigEndian(reader, 2);
  if (packing > 1)
    return Unsupported("the PSD's composite is zip-compressed", "save it again from Photoshop, or as PNG");
  ByteReader lengths(reader.Take(packing * 2 * psd.channels * height));

  const bool has_alpha = psd.channels > psd.Colors();
  std::ranges::fill(image.Pixels(), MakePixel(0, 0, 0, has_alpha ? 0 : 255));
  Bytes unpacked(width * psd.sample_size);
  for (std::size_t line = 0; line < psd.channels * height; ++line) {
    const ByteSpan stored = reader.Take(packing == 1 ? ReadBigEndian(lengths, 2) : unpacked.size());
    if (reader.Failed()) return CutShort("PSD");
    const std::size_t channel = line / height;
    if (channel > psd.Colors()) continue;
    if (packing == 1 && !UnpackBits(stored, unpacked))
      return Corrupt("PSD", "a row does not unpack to its width");

    const bool is_alpha = channel == psd.Colors();
    const Pixel spread = is_alpha                    ? MakePixel(0, 0, 0, 1)
                         : psd.mode == PsdMode::kRgb ? 1U << 8 * channel
                                                     : MakePixel(1, 1, 1, 0);
    const std::span<Pixel> row = image.Row(line % height);
    for (std::size_t x = 0; x < width; ++x) {
      const std::uint32_t sample = SampleAt(packing == 1 ? unpacked : stored, x, psd, is_alpha);
      row[x] |= psd.mode == PsdMode::kIndexed && !is_alpha
                    ? MakePixel(psd.palette[sample], psd.palette[256 + sample], psd.palette[512 + sample], 0)
                    : sample * spread;
    }
  }
  if (has_alpha && !psd.is_matted) MakeOpaqueIfClear(image);
  if (has_alpha && psd.is_matted) std::ranges::transform(image.Pixels(), image.Pixels().begin(), Unmatted);
  return {};
}

}  // namespace galley
