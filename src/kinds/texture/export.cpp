#include "kinds/texture/export.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "codecs/channels.h"
#include "codecs/resample.h"
#include "formats/texture/ktx2.h"
#include "kinds/texture/encode.h"
#include "kinds/texture/layers.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace {

Bytes WriteKtx2(const TextureView& texture, std::uint32_t first_mip, ByteSpan whole) {
  const TextureMip top = texture.Mip(first_mip);
  const bool keeps_padding = first_mip == 0 && !Ktx2OriginalSize(whole).empty();
  Ktx2File file({texture.Format(),
                 texture.IsSrgb(),
                 top.width,
                 top.height,
                 texture.MipCount() - first_mip,
                 Ktx2Usage(whole),
                 texture.LayerCount(),
                 texture.IsCube(),
                 texture.IsPremultiplied(),
                 Ktx2Irradiance(whole),
                 texture.Depth(),
                 {keeps_padding ? texture.OriginalWidth() : 0, keeps_padding ? texture.OriginalHeight() : 0},
                 Ktx2HasGreenInAlpha(whole)});
  for (std::uint32_t mip = first_mip; mip < texture.MipCount(); ++mip) {
    auto next = file.Mip(mip - first_mip).begin();
    for (std::uint32_t layer = 0; layer < texture.SliceCount(); ++layer)
      next = std::ranges::copy(texture.Mip(mip, layer).bytes, next).out;
  }
  return file.Take();
}

template <typename P>
Result<BasicImage<P>> DecodeLayers(const TextureView& texture, std::uint32_t mip, bool is_normal_map,
                                   Result<BasicImage<P>> (*decode)(TextureFormat, bool, ByteSpan, Extent)) {
  std::vector<BasicImage<P>> layers;
  for (std::uint32_t layer = 0; layer < texture.SliceCount(); ++layer) {
    const TextureMip stored = texture.Mip(mip, layer);
    GALLEY_ASSIGN(BasicImage<P> image,
                  decode(texture.Format(), texture.IsSrgb(), stored.bytes, {stored.width, stored.height}));
    layers.push_back(std::move(image));
  }
  BasicImage<P> all = SideBySide(std::move(layers));
  if (texture.GetSwizzle() != kNoSwizzle) ApplySwizzle(texture.GetSwizzle(), all.Pixels());
  if (is_normal_map && ChannelCountOf(texture) == 2) Renormalize(all.Pixels());
  return all;
}

Transfer TransferIn(ByteSpan ktx2) {
  return TransferOf(ParseUsage(Ktx2Usage(ktx2)).value_or(TextureUsage::kColor));
}

/// Returns one mip at full precision, with its colour in the transfer function `wanted`. Data is never
/// converted.
Result<FloatImage> DecodeWideMip(const TextureView& texture, std::uint32_t mip, ByteSpan ktx2,
                                 Transfer wanted) {
  GALLEY_ASSIGN(FloatImage image, DecodeLayers(texture, mip, Ktx2Usage(ktx2) == "normal", DecodeWideTexels));
  if (TransferIn(ktx2) == Transfer::kSrgb)
    ChangeTransfer(InfoOf(texture.Format()).is_float ? Transfer::kLinear : Transfer::kSrgb, wanted,
                   image.Pixels());
  return image;
}

}  // namespace

Result<Image> DecodeMip(const TextureView& texture, std::uint32_t mip, bool is_normal_map) {
  return DecodeLayers(texture, mip, is_normal_map, DecodeTexels);
}

Result<Image> DecodeForViewing(const TextureView& texture, std::uint32_t mip, ByteSpan ktx2) {
  if (!InfoOf(texture.Format()).IsWide()) return DecodeMip(texture, mip, Ktx2Usage(ktx2) == "normal");
  GALLEY_ASSIGN(const FloatImage wide, DecodeWideMip(texture, mip, ktx2, Transfer::kSrgb));
  return ToImage(wide);
}

Image ShrunkToFit(Image image, std::uint32_t largest_side) {
  while (std::max(image.Size().width, image.Size().height) > largest_side) {
    Image smaller(image.Size().NextMip());
    for (std::size_t tile = 0; tile < ResampleTiles(smaller.Size()).Area(); ++tile)
      ResampleTile(image, {PixelContent::kSrgb, true}, tile, smaller);
    image = std::move(smaller);
  }
  return image;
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
  const TextureFormatInfo& info = InfoOf(texture.Format());
  // Light is for looking at, and other wide values are for measuring.
  if (extension == "png" && (!info.IsWide() || (info.is_float && TransferIn(ktx2) == Transfer::kSrgb))) {
    GALLEY_ASSIGN(const Image image, DecodeForViewing(texture, mip, ktx2));
    return WritePng(image);
  }
  GALLEY_ASSIGN(FloatImage image,
                DecodeWideMip(texture, mip, ktx2, extension == "png" ? Transfer::kSrgb : Transfer::kLinear));
  if (extension == "png") return WriteWidePng(image, info.ChannelCount() == 1);
  // OpenEXR's colours are premultiplied.
  if (TransferIn(ktx2) == Transfer::kSrgb && !texture.IsPremultiplied())
    Premultiply(Transfer::kLinear, image.Pixels());
  return WriteExr(image);
}

}  // namespace galley
