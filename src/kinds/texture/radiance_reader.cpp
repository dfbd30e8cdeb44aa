// Radiance HDR: lines of text, a line with the size, then rows of red, green, blue and a shared exponent.
#include "kinds/texture/radiance_reader.h"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

struct RadianceHeader {
  Extent size;
  bool bottom_first = false;
  bool right_first = false;
  std::size_t pixels_at = 0;
};

Result<RadianceHeader> ParseRadianceHeader(std::string_view text) {
  const std::size_t blank = std::min(text.find("\n\n"), text.find("\n\r\n"));
  const std::size_t start = blank == std::string_view::npos ? blank : text.find('\n', blank + 1) + 1;
  const std::size_t end = text.find('\n', start);
  if (end == std::string_view::npos) return CutShort("HDR");
  if (text.substr(0, blank).find("FORMAT=32-bit_rle_xyze") != std::string_view::npos)
    return Unsupported("the HDR is in XYZ colour", "save it as RGB");

  std::istringstream line{std::string(text.substr(start, std::min<std::size_t>(end - start, 80)))};
  line.imbue(std::locale::classic());
  std::string rows;
  std::string columns;
  Extent size;
  if (!(line >> rows >> size.height >> columns >> size.width))
    return Corrupt("HDR", "it does not give its size");
  if (!rows.ends_with('Y') || !columns.ends_with('X'))
    return Unsupported("the HDR is stored in columns", "save it again from an image editor");
  return RadianceHeader{size, rows.starts_with('+'), columns.starts_with('-'), end + 1};
}

/// Each channel in turn, in runs.
bool ReadRadiancePlanes(ByteReader& reader, std::span<Rgbe> row) {
  for (std::size_t c = 0; c < 4; ++c) {
    for (std::size_t x = 0; x < row.size();) {
      const std::size_t code = reader.Read<std::uint8_t>();
      const std::size_t count = code > 128 ? code - 128 : code;
      const ByteSpan stored = reader.Take(code > 128 ? 1 : count);
      if (reader.Failed() || count == 0 || count > row.size() - x) return false;
      for (std::size_t i = 0; i < count; ++i) row[x++][c] = stored[code > 128 ? 0 : i];
    }
  }
  return true;
}

bool ReadRadianceRow(ByteReader& reader, std::span<Rgbe> row) {
  Rgbe pixel = reader.Read<Rgbe>();
  if (row.size() >= 8 && pixel[0] == 2 && pixel[1] == 2 && pixel[2] < 128)
    return (std::size_t{pixel[2]} << 8U | pixel[3]) == row.size() && ReadRadiancePlanes(reader, row);

  // In the older form, a pixel of (1, 1, 1) repeats the last one. Each in a row is a higher byte of the
  // count.
  for (std::size_t x = 0, shift = 0; !reader.Failed(); pixel = reader.Read<Rgbe>()) {
    const bool repeats = x > 0 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
    const std::size_t count = repeats ? std::size_t{pixel[3]} << shift : 1;
    if (count > row.size() - x || shift > 16) return false;
    std::ranges::fill(row.subspan(x, count), repeats ? row[x - 1] : pixel);
    shift = repeats ? shift + 8 : 0;
    if ((x += count) == row.size()) return true;
  }
  return false;
}

}  // namespace

bool LooksLikeRadiance(ByteSpan file) {
  return AsText(file).starts_with("#?");
}

Result<ImageHeader> ReadRadianceHeader(ByteSpan file) {
  GALLEY_ASSIGN(const RadianceHeader header, ParseRadianceHeader(AsText(file)));
  return ImageHeader{.format = "HDR", .size = header.size, .samples = SampleType::kFloat};
}

FloatColorSpace RadianceColorSpace(ByteSpan file) {
  constexpr std::string_view kKey = "\nPRIMARIES=";
  const Result<RadianceHeader> header = ParseRadianceHeader(AsText(file));
  const std::string_view text = AsText(file).substr(0, header ? header->pixels_at : 0);
  const std::size_t start = text.rfind(kKey);
  if (start == std::string_view::npos) return {};
  std::istringstream line{std::string(text.substr(start + kKey.size(), 200))};
  line.imbue(std::locale::classic());
  FloatColorSpace space;
  for (float& coordinate : space.chromaticities) line >> coordinate;
  return line ? space : FloatColorSpace();
}

Status ForEachRadianceRow(ByteSpan file,
                          const std::function<void(std::uint32_t, std::span<const Light>)>& visit) {
  GALLEY_ASSIGN(const RadianceHeader header, ParseRadianceHeader(AsText(file)));
  ByteReader reader(file.subspan(header.pixels_at));
  std::vector<Rgbe> row(header.size.width);
  std::vector<Light> lights(header.size.width);
  std::array<float, 256> scales{};
  for (std::size_t exponent = 1; exponent < scales.size(); ++exponent)
    scales[exponent] = std::ldexp(1.0F, static_cast<int>(exponent) - 136);
  for (std::uint32_t y = 0; y < header.size.height; ++y) {
    if (!ReadRadianceRow(reader, row))
      return reader.Failed() ? CutShort("HDR") : Corrupt("HDR", "a row does not unpack to its width");
    if (header.right_first) std::ranges::reverse(row);
    std::ranges::transform(row, lights.begin(), [&](const Rgbe& stored) {
      const auto light = [&](std::size_t c) { return static_cast<float>(stored[c]) * scales[stored[3]]; };
      return Light{light(0), light(1), light(2), 1};
    });
    visit(header.bottom_first ? header.size.height - 1 - y : y, lights);
  }
  return {};
}

Status DecodeRadiance(ByteSpan file, FloatImage& image) {
  return ForEachRadianceRow(file, [&](std::uint32_t y, std::span<const Light> row) {
    std::ranges::copy(row, image.Row(y).begin());
  });
}

}  // namespace galley
