#include "kinds/texture/stored_texture.h"

#include <fmt/core.h>

#include "base/byte_io.h"
#include "base/try.h"
#include "kinds/texture/image_readers.h"
#include "kinds/texture/unpacking.h"

namespace galley {
namespace {

template <typename P>
void DivideByAlpha(Transfer transfer, std::span<P> pixels) {
  for (P& pixel : pixels) {
    Light light = ToFloats(pixel);
    if (!(light[3] > 0 && light[3] < 1)) continue;
    ChangeTransfer(transfer, Transfer::kLinear, {&light, 1});
    for (std::size_t c = 0; c < 3; ++c) light[c] /= light[3];
    ChangeTransfer(Transfer::kLinear, transfer, {&light, 1});
    if constexpr (std::is_same_v<P, Pixel>) {
      pixel = ToPixel(light);
    } else {
      pixel = light;
    }
  }
}

template <typename P>
Status DecodeStoredBand(const StoredTexture& texture, ByteSpan stored, Extent size, std::span<P> out) {
  const Transfer transfer = texture.transfer.value_or(Transfer::kLinear);
  GALLEY_TRY(DecodeStoredTexels(texture.format, transfer == Transfer::kSrgb, stored, size, out));
  if constexpr (std::is_same_v<P, Pixel>) {
    for (std::size_t i = 0; i < out.size() && !texture.palette.empty(); ++i)
      out[i] = LoadAt<Pixel>(texture.palette, sizeof(Pixel) * ChannelOf(out[i], 0));
  }
  if (texture.swizzle != kNoSwizzle) ApplySwizzle(texture.swizzle, out);
  if (texture.is_premultiplied) DivideByAlpha(transfer, out);
  return {};
}

}  // namespace

Result<StoredTexture> ParseStoredTexture(ByteSpan file) {
  return LooksLikeDds(file) ? ParseDds(file) : ParseKtx2(file);
}

Status SetShape(StoredTexture& texture, Extent size, std::uint32_t depth, std::uint32_t array_size,
                bool is_cube) {
  constexpr std::uint32_t kLargestSide = 1U << 20U;
  if (size.Area() == 0 || std::max(size.width, size.height) > kLargestSide ||
      (is_cube && size.width != size.height))
    return Corrupt(texture.container, fmt::format("its size is {}x{}{}", size.width, size.height,
                                                  is_cube ? " for each face" : ""));
  if (depth > 0 && (array_size > 1 || is_cube))
    return Unsupported(fmt::format("the {} is an array of volumes", texture.container),
                       "save each volume as a file of its own");
  const std::uint64_t layers = std::uint64_t{std::max({depth, array_size, 1U})} * (is_cube ? 6 : 1);
  if (layers > kMaxTextureLayers)
    return Unsupported(fmt::format("the {} has {} layers, more than the {} that GPUs take", texture.container,
                                   layers, kMaxTextureLayers),
                       "split it");
  texture.size = size;
  texture.layers = static_cast<std::uint32_t>(layers);
  texture.is_cube_array = is_cube && array_size > 1;
  texture.layout = depth > 0                ? TextureLayout::kVolume
                   : is_cube && layers == 6 ? TextureLayout::kCube
                   : array_size > 0         ? TextureLayout::kArray
                                            : TextureLayout::kFlat;
  return {};
}

Result<StoredMip> OpenStoredMip(const StoredTexture& texture, std::uint32_t level) {
  assert(level < texture.mips.size() && (level == 0 || texture.layout != TextureLayout::kVolume));
  const StoredMip& mip = texture.mips[level];
  if (texture.supercompression == Supercompression::kNone) return mip;
  const auto unpacked = std::make_shared<Bytes>(mip.stride * texture.layers);
  const auto unpack = texture.supercompression == Supercompression::kZstd ? UnpackZstd : UnpackZlib;
  if (unpack(mip.bytes, *unpacked) != unpacked->size())
    return Corrupt(texture.container, fmt::format("mip {} does not unpack to its size", level));
  return StoredMip{*unpacked, mip.stride, unpacked};
}

template <typename P>
Status DecodeStoredMip(const StoredTexture& texture, std::uint32_t level, BasicImage<P>& image,
                       JobContext& context) {
  const Extent size = texture.SizeOfMip(level);
  assert(image.Size() == (Extent{size.width, size.height * texture.layers}));
  GALLEY_ASSIGN(const StoredMip mip, OpenStoredMip(texture, level));
  const std::uint32_t band_rows = 4 * texture.format.block.height;
  const std::uint32_t bands = (size.height + band_rows - 1) / band_rows;
  GALLEY_TRY(DecodeInParts(std::size_t{bands} * texture.layers, context, [&](std::size_t part) {
    const std::size_t layer = part / bands;
    const auto top = static_cast<std::uint32_t>(part % bands) * band_rows;
    const Extent band = {size.width, std::min(band_rows, size.height - top)};
    const ByteSpan stored = texture.ImageIn(mip, level, layer)
                                .subspan(static_cast<std::size_t>(texture.format.SizeOf({size.width, top})));
    return DecodeStoredBand(texture, stored, band,
                            image.Pixels().subspan((layer * size.height + top) * size.width, band.Area()));
  }));
  for (std::uint32_t row = 0; row < image.Size().height; ++row) {
    if (texture.is_mirrored) std::ranges::reverse(image.Row(row));
    const std::uint32_t y = row % size.height;
    if (texture.is_upside_down && 2 * y >= size.height)
      std::ranges::swap_ranges(image.Row(row), image.Row(row - y + (size.height - 1 - y)));
  }
  return {};
}

Result<ImageHeader> ReadStoredTextureHeader(ByteSpan file) {
  GALLEY_ASSIGN(const StoredTexture texture, ParseStoredTexture(file));
  return ImageHeader{.format = texture.container,
                     .size = {texture.size.width, texture.size.height * texture.layers},
                     .samples = texture.format.Samples(),
                     .layout = texture.layout,
                     .layers = texture.layers};
}

template <typename P>
Status DecodeStoredTexture(ByteSpan file, BasicImage<P>& image, JobContext& context, AlphaReading /*alpha*/) {
  GALLEY_ASSIGN(const StoredTexture texture, ParseStoredTexture(file));
  if (texture.is_cube_array)
    context.Warn("the image is an array of cube maps, and is cooked as a plain array of their faces",
                 "for cube maps, save each as a file of its own");
  return DecodeStoredMip(texture, 0, image, context);
}

template Status DecodeStoredMip(const StoredTexture&, std::uint32_t, Image&, JobContext&);
template Status DecodeStoredMip(const StoredTexture&, std::uint32_t, FloatImage&, JobContext&);
template Status DecodeStoredTexture(ByteSpan, Image&, JobContext&, AlphaReading);
template Status DecodeStoredTexture(ByteSpan, FloatImage&, JobContext&, AlphaReading);

}  // namespace galley
