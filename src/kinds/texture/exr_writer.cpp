// The plainest OpenEXR file: a magic, attributes, the offset of each row, then uncompressed rows of halves or
// floats.
#include "base/byte_io.h"
#include "codecs/channel_survey.h"
#include "kinds/texture/export.h"

namespace galley {
namespace {

void WriteName(std::string_view name, ByteWriter& writer) {
  writer.Append(AsBytes(name));
  writer.Write('\0');
}

void WriteAttribute(std::string_view name, std::string_view type, ByteSpan value, ByteWriter& writer) {
  WriteName(name, writer);
  WriteName(type, writer);
  writer.Write(static_cast<std::uint32_t>(value.size()));
  writer.Append(value);
}

}  // namespace

Bytes WriteExr(const FloatImage& image) {
  ChannelSurvey survey;
  survey.Add(image.Pixels());
  const auto [width, height] = image.Size();
  ByteWriter channels;
  for (const char* name : {"A", "B", "G", "R"}) {
    WriteName(name, channels);
    channels.Write(std::array<std::uint32_t, 4>{survey.fits_halves ? 1U : 2U, 0, 1,
                                                1});  // The type, and a sample for every pixel.
  }
  channels.Write('\0');

  ByteWriter writer;
  writer.Write(std::array<std::uint32_t, 2>{20000630, 2});
  const std::vector<std::uint32_t> window = {0, 0, width - 1, height - 1};
  WriteAttribute("channels", "chlist", channels.View(), writer);
  WriteAttribute("compression", "compression", Bytes{0}, writer);
  WriteAttribute("dataWindow", "box2i", BytesOf(window), writer);
  WriteAttribute("displayWindow", "box2i", BytesOf(window), writer);
  WriteAttribute("lineOrder", "lineOrder", Bytes{0}, writer);
  WriteAttribute("pixelAspectRatio", "float", BytesOf(std::vector{1.0F}), writer);
  WriteAttribute("screenWindowCenter", "v2f", BytesOf(std::vector{0.0F, 0.0F}), writer);
  WriteAttribute("screenWindowWidth", "float", BytesOf(std::vector{1.0F}), writer);
  writer.Write('\0');

  const std::uint32_t row_size = (survey.fits_halves ? 8 : 16) * width;
  const std::uint64_t first_row = writer.Size() + std::uint64_t{8} * height;
  for (std::uint64_t y = 0; y < height; ++y) writer.Write(first_row + y * (8 + row_size));
  for (std::uint32_t y = 0; y < height; ++y) {
    writer.Write(std::array{y, row_size});
    for (std::size_t c = 4; c-- > 0;) {
      for (const Light& pixel : image.Row(y))
        survey.fits_halves ? writer.Write(ToSignedHalf(pixel[c])) : writer.Write(pixel[c]);
    }
  }
  return writer.Take();
}

}  // namespace galley
