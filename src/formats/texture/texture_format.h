// What each texture format is called, and how its bytes are laid out.
#pragma once

#include <array>
#include <cassert>
#include <string_view>

#include "galley/texture_view.h"

namespace galley {

struct TextureFormatInfo {
  TextureFormat format;
  std::string_view name;
  std::uint32_t block_side;  ///< In pixels.
  std::uint32_t block_size;  ///< In bytes.
  std::uint32_t vulkan_linear;
  std::uint32_t vulkan_srgb;  ///< Zero if the format has no sRGB form.
  std::uint32_t dxgi_format;  ///< Zero if Direct3D lacks it. An sRGB form has the next number.
  std::uint32_t color_model;  ///< `KHR_DF_MODEL_*` of the Khronos Data Format Specification.

  /// The equal parts of a block, in the data format descriptor: their number, and the channel id of each.
  /// RGB9E5 has a mantissa and an exponent for each of its three channels instead.
  std::uint32_t samples;
  std::array<std::uint8_t, 4> channels;
  bool is_float = false;

  /// The size of the numbers that a plain pixel is made of.
  constexpr std::uint32_t TypeSize() const {
    if (format == TextureFormat::kRgb9e5) return block_size;
    return block_side == 1 ? block_size / samples : 1;
  }

  /// True for ASTC, with or without HDR.
  constexpr bool IsAstc() const { return color_model == 162; }

  /// True if a channel has more than 8 bits.
  constexpr bool IsWide() const { return is_float || TypeSize() > 1; }

  /// Returns how many of red, green, blue and alpha the format holds, in that order.
  constexpr std::uint32_t ChannelCount() const {
    using enum TextureFormat;
    if (format == kBc1 || format == kBc6h || format == kEtc2Rgb || format == kRgb9e5) return 3;
    return block_side == 1 || (vulkan_srgb == 0 && !IsAstc()) ? samples : 4;
  }

  /// KTX2 starts each mip at a multiple of this.
  constexpr std::uint32_t MipAlignment() const { return block_size < 4 ? 4 : block_size; }

  constexpr std::uint64_t SizeOf(std::uint32_t width, std::uint32_t height) const {
    return std::uint64_t{(width + block_side - 1) / block_side} * ((height + block_side - 1) / block_side) *
           block_size;
  }
};

/// In the order of TextureFormat. Of several with one name, a setting means the first.
inline constexpr std::array<TextureFormatInfo, 26> kTextureFormats = {{
    {TextureFormat::kRgba8, "rgba8", 1, 4, 37, 43, 28, 1, 4, {0, 1, 2, 15}},
    {TextureFormat::kRgba16f, "rgba16f", 1, 8, 97, 0, 10, 1, 4, {0, 1, 2, 15}, true},
    {TextureFormat::kBc1, "bc1", 4, 8, 131, 132, 71, 128, 1, {0}},
    {TextureFormat::kBc3, "bc3", 4, 16, 137, 138, 77, 130, 2, {15, 0}},
    {TextureFormat::kBc4, "bc4", 4, 8, 139, 0, 80, 131, 1, {0}},
    {TextureFormat::kBc5, "bc5", 4, 16, 141, 0, 83, 132, 2, {0, 1}},
    {TextureFormat::kBc6h, "bc6h", 4, 16, 143, 0, 95, 133, 1, {0}, true},
    {TextureFormat::kBc7, "bc7", 4, 16, 145, 146, 98, 134, 1, {0}},
    {TextureFormat::kEtc2Rgb, "etc2", 4, 8, 147, 148, 0, 161, 1, {2}},
    {TextureFormat::kEtc2Rgba, "etc2", 4, 16, 151, 152, 0, 161, 2, {15, 2}},
    {TextureFormat::kEacRg11, "etc2", 4, 16, 155, 0, 0, 161, 2, {0, 1}},
    {TextureFormat::kAstc4x4, "astc4x4", 4, 16, 157, 158, 0, 162, 1, {0}},
    {TextureFormat::kAstc6x6, "astc6x6", 6, 16, 165, 166, 0, 162, 1, {0}},
    {TextureFormat::kR8, "r8", 1, 1, 9, 0, 61, 1, 1, {0}},
    {TextureFormat::kRg8, "rg8", 1, 2, 16, 0, 49, 1, 2, {0, 1}},
    {TextureFormat::kR16, "r16", 1, 2, 70, 0, 56, 1, 1, {0}},
    {TextureFormat::kRg16, "rg16", 1, 4, 77, 0, 35, 1, 2, {0, 1}},
    {TextureFormat::kRgba16, "rgba16", 1, 8, 91, 0, 11, 1, 4, {0, 1, 2, 15}},
    {TextureFormat::kR32f, "r32f", 1, 4, 100, 0, 41, 1, 1, {0}, true},
    {TextureFormat::kRgba32f, "rgba32f", 1, 16, 109, 0, 2, 1, 4, {0, 1, 2, 15}, true},
    {TextureFormat::kRgb9e5, "rgb9e5", 1, 4, 123, 0, 67, 1, 6, {0, 1, 2}, true},
    {TextureFormat::kEacR11, "etc2", 4, 8, 153, 0, 0, 161, 1, {0}},
    {TextureFormat::kAstc5x5, "astc5x5", 5, 16, 161, 162, 0, 162, 1, {0}},
    {TextureFormat::kAstc8x8, "astc8x8", 8, 16, 171, 172, 0, 162, 1, {0}},
    {TextureFormat::kAstcHdr4x4, "astc_hdr4x4", 4, 16, 1000066000, 0, 0, 162, 1, {0}, true},
    {TextureFormat::kAstcHdr6x6, "astc_hdr6x6", 6, 16, 1000066004, 0, 0, 162, 1, {0}, true},
}};

constexpr const TextureFormatInfo& InfoOf(TextureFormat format) {
  assert(static_cast<std::size_t>(format) < kTextureFormats.size());
  return kTextureFormats[static_cast<std::size_t>(format)];
}

/// Returns how many of red, green, blue and alpha a texture holds, once its swizzle is applied.
inline std::uint32_t ChannelCountOf(const TextureView& texture) {
  return texture.GetSwizzle()[2] == ChannelSource::kZero ? 2 : InfoOf(texture.Format()).ChannelCount();
}

/// The largest texture that Direct3D and common Vulkan drivers take.
inline constexpr std::uint32_t kMaxTextureSide = 16384;
inline constexpr std::uint32_t kMaxTextureLayers = 2048;

constexpr std::uint32_t MipSide(std::uint32_t side, std::uint32_t level) {
  return side >> level > 0 ? side >> level : 1;
}

}  // namespace galley
