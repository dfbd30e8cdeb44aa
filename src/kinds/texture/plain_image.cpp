#include "kinds/texture/plain_image.h"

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

Bytes ToImageFile(const FloatImage& image) {
  return WritePlain(sizeof(Light), image.Size(), image.View());
}

bool LooksLikePlain(ByteSpan file) {
  return file.size() >= sizeof(PlainHeader) && AsText(file).starts_with("GPIX");
}

Result<ImageHeader> ReadPlainHeader(ByteSpan file) {
  const auto header = LoadAt<PlainHeader>(file, 0);
  const bool is_hdr = header.pixel_size == sizeof(Light);
  if ((file.size() - sizeof(header)) / (is_hdr ? sizeof(Light) : sizeof(Pixel)) != header.size.Area())
    return CutShort("image");
  return ImageHeader{
      .format = "plain", .size = header.size, .samples = is_hdr ? SampleType::kFloat : SampleType::k8Bits};
}

Status DecodePlain(ByteSpan file, Image& image) {
  std::memcpy(image.Pixels().data(), &file[sizeof(PlainHeader)], image.View().size());
  return {};
}

Status DecodeWidePlain(ByteSpan file, FloatImage& image) {
  std::memcpy(image.Pixels().data(), &file[sizeof(PlainHeader)], image.View().size());
  return {};
}

}  // namespace galley
