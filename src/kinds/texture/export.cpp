#include "kinds/texture/export.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cstring>

#include "base/try.h"
#include "codecs/resample.h"
#include "formats/ktx2.h"
#include "kinds/texture/block_format.h"

namespace galley {
namespace {

Result<Bytes> WritePng(const Image& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.Size().width;
  png.height = image.Size().height;
  png.format = PNG_FORMAT_RGBA;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  Bytes file(size);
  if (png_image_write_to_memory(&png, file.data(), &size, 0, image.Pixels().data(), 0, nullptr) == 0) {
    return Error{ErrorCode::kSystem, fmt::format("the PNG could not be written: {}", png.message)};
  }
  file.resize(size);
  return file;
}

Bytes WriteKtx2(const TextureView& texture, std::uint32_t first_mip, std::string_view usage) {
  const TextureMip top = texture.Mip(first_mip);
  Ktx2File file = MakeKtx2(
      {texture.Format(), texture.IsSrgb(), top.width, top.height, texture.MipCount() - first_mip, usage});
  auto next = file.Mips().begin();
  for (std::uint32_t mip = texture.MipCount(); mip-- > first_mip;)
    next = std::ranges::copy(texture.Mip(mip).bytes, next).out;
  return std::move(file.bytes);
}

}  // namespace

Image DecodeMip(const TextureView& texture, std::uint32_t mip, bool is_normal_map) {
  const auto [width, height, bytes] = texture.Mip(mip);
  const std::optional<BlockFormat> format = BlockFormatOf(texture.Format());
  Image image = format ? DecodeBlocks(*format, bytes, {width, height}) : Image({width, height});
  if (!format) std::memcpy(image.Pixels().data(), bytes.data(), bytes.size());
  if (format == BlockFormat::kBc5 && is_normal_map) Renormalize(image.Pixels());
  if (format == BlockFormat::kBc4) {
    for (Pixel& pixel : image.Pixels()) pixel |= ChannelOf(pixel, 0) * MakePixel(0, 1, 1, 0);
  }
  return image;
}

Result<Bytes> ExportTexture(ByteSpan ktx2, std::string_view extension, std::uint32_t mip) {
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(ktx2));
  if (mip >= texture.MipCount()) {
    return Invalid(fmt::format("the texture has no mip {}", mip),
                   fmt::format("its mips are 0 to {}", texture.MipCount() - 1));
  }
  if (extension == "png") return WritePng(DecodeMip(texture, mip, Ktx2Usage(ktx2) == "normal"));
  if (extension == "dds") return WriteDds(texture, mip);
  if (extension == "ktx2") return WriteKtx2(texture, mip, Ktx2Usage(ktx2));
  return Unsupported(fmt::format("a texture cannot be exported as .{}", extension),
                     "use .png, .dds or .ktx2");
}

}  // namespace galley
