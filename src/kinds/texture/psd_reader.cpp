// Photoshop: a header, then sections for the palette, resources and layers, then the composite, one channel
// after another. Only the composite is read. Every number is big-endian.
#include <algorithm>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/sample_rows.h"
#include "kinds/texture/unpacking.h"

namespace galley {
namespace {

enum class PsdMode : std::uint8_t { kBitmap = 0, kGray = 1, kIndexed = 2, kRgb = 3, kCmyk = 4, kDuotone = 8 };

enum class PsdResource : std::uint16_t {
  kProfile = 1039,
  kTransparentIndex = 1047,
  kChannelIds = 1053,
  kVersionInfo = 1057
};

struct Psd {
  Extent size;
  std::size_t channels = 0;
  SampleLayout layout;
  ByteSpan resources;
  ByteSpan composite;
};

ByteSpan TakeSection(ByteReader& reader) {
  return reader.Take(ReadBigEndian(reader, 4));
}

ByteSpan FindPsdResource(ByteSpan resources, PsdResource wanted) {
  for (ByteReader reader(resources); reader.Remaining() > 0;) {
    reader.Take(4);
    const auto id = static_cast<PsdResource>(ReadBigEndian(reader, 2));
    reader.Take(ReadBigEndian(reader, 1) | 1U);
    const ByteSpan data = TakeSection(reader);
    reader.Take(data.size() % 2);
    if (id == wanted) return data;
  }
  return {};
}

/// Returns true if the first channel after the colours is the composite's transparency. A file says so with a
/// negative count of layers, with a block after the layers, or by giving that channel the id 0.
bool HasMergedTransparency(ByteSpan layer_section, ByteSpan resources) {
  const ByteSpan ids = FindPsdResource(resources, PsdResource::kChannelIds);
  if (ids.size() >= 4 && BigEndianAt(ids, 0, 4) == 0) return true;
  ByteReader reader(layer_section);
  if (const ByteSpan layers = TakeSection(reader); !layers.empty() && layers[0] >= 0x80) return true;
  TakeSection(reader);
  while (reader.Remaining() > 0) {
    const std::string_view key = AsText(reader.Take(8));
    const ByteSpan data = TakeSection(reader);
    reader.Take((4 - data.size() % 4) % 4);
    const bool has_layers = key == "8BIMLr16" || key == "8BIMLr32" || key == "8BIMLayr";
    if (key.starts_with("8BIMMt") || (has_layers && !data.empty() && data[0] >= 0x80)) return true;
  }
  return false;
}

Result<SampleLayout> PsdLayoutOf(std::uint32_t mode_number, std::uint32_t depth) {
  using enum PsdMode;
  const auto is = [&](PsdMode mode) { return mode_number == static_cast<std::uint32_t>(mode); };
  if (mode_number > static_cast<std::uint32_t>(kCmyk) && !is(kDuotone))
    return Unsupported("the PSD is not in RGB, CMYK, gray or indexed colour",
                       "choose Image > Mode > RGB Color, and save it again");
  const bool is_deep = depth == 16 || (depth == 32 && !is(kCmyk));
  if (is(kBitmap) ? depth != 1 : depth != 8 && (!is_deep || is(kIndexed)))
    return Corrupt("PSD", "its mode does not have that many bits");
  return SampleLayout{.bits = depth,
                      .number = depth == 32 ? SampleNumber::kFloat : SampleNumber::kUnsigned,
                      .model = is(kRgb)       ? ColorModel::kRgb
                               : is(kCmyk)    ? ColorModel::kInks
                               : is(kIndexed) ? ColorModel::kPalette
                                              : ColorModel::kGray,
                      .is_inverted = is(kBitmap) || is(kCmyk)};
}

std::vector<Light> PsdPaletteOf(ByteSpan table, ByteSpan resources) {
  std::vector<Light> palette(256);
  const ByteSpan clear = FindPsdResource(resources, PsdResource::kTransparentIndex);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    const bool is_clear = clear.size() == 2 && BigEndianAt(clear, 0, 2) == i;
    palette[i] = ToFloats(MakePixel(table[i], table[256 + i], table[512 + i], is_clear ? 0 : 255));
  }
  return palette;
}

Result<Psd> ParsePsd(ByteSpan file) {
  if (file.size() < 26) return CutShort("PSD");
  if (BigEndianAt(file, 4, 2) != 1)
    return Unsupported("this is a large Photoshop document (PSB)", "save it as PSD or PNG");
  Psd psd{{BigEndianAt(file, 18, 4), BigEndianAt(file, 14, 4)}, BigEndianAt(file, 12, 2)};
  GALLEY_ASSIGN(psd.layout, PsdLayoutOf(BigEndianAt(file, 24, 2), BigEndianAt(file, 22, 2)));
  SampleLayout& layout = psd.layout;

  ByteReader reader(file.subspan(26));
  const ByteSpan palette = TakeSection(reader);
  psd.resources = TakeSection(reader);
  const ByteSpan layers = TakeSection(reader);
  psd.composite = reader.Take(reader.Remaining());
  if (reader.Failed()) return CutShort("PSD");
  // Without "Maximize Compatibility", a layered file's composite is blank.
  if (const ByteSpan version = FindPsdResource(psd.resources, PsdResource::kVersionInfo);
      version.size() > 4 && version[4] == 0)
    return Unsupported("the PSD has layers but no composite", "save it again with Maximize Compatibility on");
  if (psd.channels < layout.Colors() || (layout.model == ColorModel::kPalette && palette.size() < 768))
    return Corrupt("PSD", "it lacks a colour channel or its palette");
  if (layout.model == ColorModel::kPalette) layout.palette = PsdPaletteOf(palette, psd.resources);

  std::size_t next = layout.Colors();
  if (next < psd.channels && HasMergedTransparency(layers, psd.resources)) {
    layout.transparency = next++;
    if (layout.model != ColorModel::kPalette) layout.matte = Matte::kWhite;
  }
  if (next < psd.channels) layout.spare = next;
  return psd;
}

/// The stored rows of the first channels of a composite, one channel after another.
struct PsdRows {
  std::vector<ByteSpan> rows;
  std::size_t unpacked_size = 0;  ///< The size of one row.
  bool are_packed = false;
};

Result<PsdRows> FindPsdRows(const Psd& psd, std::size_t channels) {
  ByteReader reader(psd.composite);
  const std::uint32_t packing = ReadBigEndian(reader, 2);
  if (packing > 1)
    return Unsupported("the PSD's composite is zip-compressed", "save it again from Photoshop, or as PNG");
  ByteReader lengths(reader.Take(packing * 2 * psd.channels * psd.size.height));
  PsdRows found{std::vector<ByteSpan>(channels * psd.size.height),
                (std::size_t{psd.size.width} * psd.layout.bits + 7) / 8, packing == 1};
  for (std::size_t line = 0; line < psd.channels * psd.size.height; ++line) {
    const ByteSpan row = reader.Take(found.are_packed ? ReadBigEndian(lengths, 2) : found.unpacked_size);
    if (reader.Failed()) return CutShort("PSD");
    if (line < found.rows.size()) found.rows[line] = row;
  }
  return found;
}

template <typename P>
Status DecodeComposite(const Psd& psd, RowComposer& composer, BasicImage<P>& image, JobContext& context) {
  // The channels that a PSD's pixels need are always its first.
  const std::size_t channels = composer.Channels().size();
  GALLEY_ASSIGN(const PsdRows stored, FindPsdRows(psd, channels));
  return DecodeInParts(psd.size.height, context, [&](std::size_t y) -> Status {
    Bytes unpacked(stored.are_packed ? channels * stored.unpacked_size : 0);
    std::vector<SampleRun> runs(channels);
    for (std::size_t c = 0; c < channels; ++c) {
      runs[c].row = stored.rows[c * psd.size.height + y];
      if (!stored.are_packed) continue;
      const std::span row = std::span(unpacked).subspan(c * stored.unpacked_size, stored.unpacked_size);
      if (UnpackBits(runs[c].row, row) != row.size())
        return Corrupt("PSD", "a row does not unpack to its width");
      runs[c].row = row;
    }
    composer.Compose(runs, image.Row(y));
    return {};
  });
}

}  // namespace

bool LooksLikePsd(ByteSpan file) {
  return AsText(file).starts_with("8BPS");
}

Result<ImageHeader> ReadPsdHeader(ByteSpan file) {
  GALLEY_ASSIGN(const Psd psd, ParsePsd(file));
  return ImageHeader{.format = "PSD", .size = psd.size, .samples = psd.layout.Samples()};
}

Result<EmbeddedProfile> FindPsdProfile(ByteSpan file) {
  GALLEY_ASSIGN(const Psd psd, ParsePsd(file));
  return EmbeddedProfile{FindPsdResource(psd.resources, PsdResource::kProfile),
                         psd.layout.model == ColorModel::kPalette ? 3 : psd.layout.Colors()};
}

template <typename P>
Status DecodePsd(ByteSpan file, BasicImage<P>& image, JobContext& context, AlphaReading alpha) {
  GALLEY_ASSIGN(const Psd psd, ParsePsd(file));
  RowComposer composer(file, psd.layout, alpha);
  GALLEY_TRY(DecodeComposite(psd, composer, image, context));
  composer.Report(context);
  return {};
}

template Status DecodePsd(ByteSpan, Image&, JobContext&, AlphaReading);
template Status DecodePsd(ByteSpan, FloatImage&, JobContext&, AlphaReading);

}  // namespace galley
