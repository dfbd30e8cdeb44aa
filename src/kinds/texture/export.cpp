#include "kinds/texture/export.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cstring>

#include "base/try.h"
#include "codecs/channels.h"
#include "codecs/resample.h"
#include "formats/texture/ktx2.h"
#include "kinds/texture/astc.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/settings.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace {

Bytes WriteKtx2(const TextureView& texture, std::uint32_t first_mip, ByteSpan whole) {
  const TextureMip top = texture.Mip(first_mip);
  Ktx2File file = MakeKtx2({texture.Format(), texture.IsSrgb(), top.width, top.height,
                            texture.MipCount() - first_mip, Ktx2Usage(whole), texture.LayerCount(),
                            texture.IsCube(), texture.IsPremultiplied(), Ktx2Irradiance(whole)});
  auto next = file.Mips().begin();
  for (std::uint32_t mip = texture.MipCount(); mip-- > first_mip;) {
    for (std::uint32_t layer = 0; layer < texture.SliceCount(); ++layer)
      next = std::ranges::copy(texture.Mip(mip, layer).bytes, next).out;
  }
  return std::move(file.bytes);
}

/// `decode` takes one layer's bytes and size.
template <typename P>
Result<BasicImage<P>> SideBySide(const TextureView& texture, std::uint32_t mip, const auto& decode) {
  const Extent size = {texture.Mip(mip).width, texture.Mip(mip).height};
  if (texture.SliceCount() == 1) return decode(texture.Mip(mip).bytes, size);
  BasicImage<P> all({size.width * texture.SliceCount(), size.height});
  for (std::uint32_t layer = 0; layer < texture.SliceCount(); ++layer) {
    GALLEY_ASSIGN(const BasicImage<P> one, decode(texture.Mip(mip, layer).bytes, size));
    for (std::uint32_t y = 0; y < size.height; ++y)
      std::ranges::copy(one.Row(y), all.Row(y).subspan(layer * size.width).begin());
  }
  return all;
}

Result<HalfImage> DecodeHalves(const TextureView& texture, std::uint32_t mip) {
  return SideBySide<HalfPixel>(texture, mip, [&](ByteSpan bytes, Extent size) -> Result<HalfImage> {
    return texture.Format() == TextureFormat::kBc6h ? DecodeBc6h(bytes, size)
                                                    : HalfImage::CopyOf(bytes, size);
  });
}

Transfer TransferIn(ByteSpan ktx2) {
  return TransferOf(ParseUsage(Ktx2Usage(ktx2)).value_or(TextureUsage::kColor));
}

}  // namespace

Result<Image> DecodeMip(const TextureView& texture, std::uint32_t mip, bool is_normal_map) {
  const std::optional<BlockFormat> format = BlockFormatOf(texture.Format());
  GALLEY_ASSIGN(Image image,
                SideBySide<Pixel>(texture, mip, [&](ByteSpan bytes, Extent size) -> Result<Image> {
                  if (IsAstc(texture.Format()))
                    return DecodeAstc({InfoOf(texture.Format()).block_side, texture.IsSrgb()}, bytes, size);
                  return format ? DecodeBlocks(*format, bytes, size) : Image::CopyOf(bytes, size);
                }));
  if ((format == BlockFormat::kBc5 || format == BlockFormat::kEacRg) && is_normal_map)
    Renormalize(image.Pixels());
  if (format == BlockFormat::kBc4) {
    for (Pixel& pixel : image.Pixels()) pixel |= ChannelOf(pixel, 0) * MakePixel(0, 1, 1, 0);
  }
  return image;
}

Result<Image> DecodeForViewing(const TextureView& texture, std::uint32_t mip, ByteSpan ktx2) {
  if (!InfoOf(texture.Format()).is_float) return DecodeMip(texture, mip, Ktx2Usage(ktx2) == "normal");
  GALLEY_ASSIGN(const HalfImage light, DecodeHalves(texture, mip));
  return ToImage(light, TransferIn(ktx2));
}

Image ShrunkToFit(Image image, std::uint32_t largest_side) {
  while (std::max(image.Size().width, image.Size().height) > largest_side) {
    Image smaller(image.Size().NextMip());
    for (std::size_t tile = 0; tile < ResampleTileCount(smaller.Size()); ++tile)
      ResampleTile(image, {PixelContent::kSrgb, true}, tile, smaller);
    image = std::move(smaller);
  }
  return image;
}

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

Result<Bytes> MakeThumbnail(ByteSpan ktx2) {
  constexpr std::uint32_t kLargestSide = 128;
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(ktx2));
  std::uint32_t mip = 0;
  while (mip + 1 < texture.MipCount() &&
         std::max(texture.Mip(mip).width * texture.SliceCount(), texture.Mip(mip).height) > kLargestSide &&
         Ktx2Irradiance(ktx2).empty())
    ++mip;
  GALLEY_ASSIGN(Image image, DecodeForViewing(texture, mip, ktx2));
  return WritePng(ShrunkToFit(std::move(image), kLargestSide));
}

Result<Bytes> ExportTexture(ByteSpan ktx2, std::string_view extension, std::uint32_t mip) {
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(ktx2));
  if (mip >= texture.MipCount()) {
    return Invalid(fmt::format("the texture has no mip {}", mip),
                   fmt::format("its mips are 0 to {}", texture.MipCount() - 1));
  }
  if (extension == "dds") return WriteDds(texture, mip);
  if (extension == "ktx2") return WriteKtx2(texture, mip, ktx2);
  if (extension != "png" && extension != "exr")
    return Unsupported(fmt::format("a texture cannot be exported as .{}", extension),
                       "use .png, .exr, .dds or .ktx2");
  if (extension == "exr" && InfoOf(texture.Format()).is_float) {
    GALLEY_ASSIGN(const HalfImage light, DecodeHalves(texture, mip));
    return WriteExr(light);
  }
  GALLEY_ASSIGN(const Image image, DecodeForViewing(texture, mip, ktx2));
  return extension == "png" ? WritePng(image) : WriteExr(ToHalfImage(image, TransferIn(ktx2)));
}

}  // namespace galley
