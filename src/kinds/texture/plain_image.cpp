#include "kinds/texture/plain_image.h"

#include <fmt/core.h>

#include "base/byte_io.h"
#include "kinds/texture/image_readers.h"

namespace galley {
namespace {

struct PlainHeader {
  std::array<char, 4> magic = {'G', 'P', 'I', 'X'};
  std::uint32_t pixel_size = 0;
  Extent size;
};

Bytes WritePlain(std::uint32_t pixel_size, Extent size, ByteSpan pixels) {
  ByteWriter writer;
  writer.Reserve(sizeof(PlainHeader) + pixels.size());
  writer.Write(PlainHeader{.pixel_size = pixel_size, .size = size});
  writer.Append(pixels);
  return writer.Take();
}

}  // namespace

Bytes ToImageFile(const Image& image) {
  return WritePlain(sizeof(Pixel), image.Size(), image.View());
}

Bytes ToImageFile(const HalfImage& image) {
  return WritePlain(sizeof(HalfPixel), image.Size(), image.View());
}

void LightClamp::WarnIfUsed(JobContext& context) const {
  if (count_ == 0) return;
  context.Warn(
      fmt::format("{} of the image's texels are NaN, negative or above 65504, and are clamped", count_),
      "if that shows, mend them or lower the exposure in an image editor");
}

bool LooksLikePlain(ByteSpan file) {
  return file.size() >= sizeof(PlainHeader) && AsText(file).starts_with("GPIX");
}

Result<ImageHeader> ReadPlainHeader(ByteSpan file) {
  const auto header = LoadAt<PlainHeader>(file, 0);
  const bool is_hdr = header.pixel_size == sizeof(HalfPixel);
  if ((file.size() - sizeof(header)) / (is_hdr ? sizeof(HalfPixel) : sizeof(Pixel)) != header.size.Area())
    return CutShort("image");
  return ImageHeader{.format = "plain", .size = header.size, .is_hdr = is_hdr};
}

Status DecodePlain(ByteSpan file, Image& image) {
  std::memcpy(image.Pixels().data(), &file[sizeof(PlainHeader)], image.View().size());
  return {};
}

Status DecodePlainHalves(ByteSpan file, HalfImage& image, JobContext& /*context*/) {
  std::memcpy(image.Pixels().data(), &file[sizeof(PlainHeader)], image.View().size());
  return {};
}

}  // namespace galley
