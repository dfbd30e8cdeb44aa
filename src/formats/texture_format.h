// What each texture format is called, and how its bytes are laid out.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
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
  std::uint32_t color_model;  ///< `KHR_DF_MODEL_*` of the Khronos Data Format Specification.
  std::uint32_t samples;      ///< Equal parts of a block, in the data format descriptor.

  constexpr std::uint64_t SizeOf(std::uint32_t width, std::uint32_t height) const {
    return std::uint64_t{(width + block_side - 1) / block_side} * ((height + block_side - 1) / block_side) *
           block_size;
  }
};

/// In the order of TextureFormat.
inline constexpr std::array<TextureFormatInfo, 4> kTextureFormats = {{
    {TextureFormat::kRgba8, "rgba8", 1, 4, 37, 43, 1, 4},
    {TextureFormat::kBc4, "bc4", 4, 8, 139, 0, 131, 1},
    {TextureFormat::kBc5, "bc5", 4, 16, 141, 0, 132, 2},
    {TextureFormat::kBc7, "bc7", 4, 16, 145, 146, 134, 1},
}};

constexpr const TextureFormatInfo& InfoOf(TextureFormat format) {
  return kTextureFormats[static_cast<std::size_t>(format)];
}

/// The widest and tallest texture that Direct3D and common Vulkan drivers take.
inline constexpr std::uint32_t kMaxTextureSide = 16384;

constexpr std::uint32_t MipSide(std::uint32_t side, std::uint32_t level) {
  return side >> level > 0 ? side >> level : 1;
}

}  // namespace galley
