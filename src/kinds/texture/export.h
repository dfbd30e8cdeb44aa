// From a cooked texture to files that other programs open.
#pragma once

#include <string_view>

#include "codecs/half_image.h"
#include "galley/texture_view.h"

namespace galley {

/// A `png` or `exr` of one mip, or a `dds` or `ktx2` of that mip and all smaller ones.
Result<Bytes> ExportTexture(ByteSpan ktx2, std::string_view extension, std::uint32_t mip);

/// One mip of a texture of 8 bits, as a person expects to see it: one channel is gray, a two-channel
/// normal map has its Z again, and faces or layers lie side by side.
Result<Image> DecodeMip(const TextureView& texture, std::uint32_t mip, bool is_normal_map);

/// As DecodeMip, for any texture. Wider values are rounded and clamped to 8 bits. `texture` is a view of
/// `ktx2`.
Result<Image> DecodeForViewing(const TextureView& texture, std::uint32_t mip, ByteSpan ktx2);

/// Halved as often as that takes.
Image ShrunkToFit(Image image, std::uint32_t largest_side);

/// A PNG at most 128 pixels a side.
Result<Bytes> MakeThumbnail(ByteSpan ktx2);

Result<Bytes> WritePng(const Image& image);

/// Writes 16 bits a channel. With `is_gray`, it writes only red.
Result<Bytes> WriteWidePng(const FloatImage& image, bool is_gray);

Result<Bytes> WriteDds(const TextureView& texture, std::uint32_t first_mip);

/// Writes halves if they hold every value exactly, and otherwise floats.
Bytes WriteExr(const FloatImage& image);

}  // namespace galley
