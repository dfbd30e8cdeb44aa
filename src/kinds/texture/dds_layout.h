// DirectDraw Surface: a header, a second one if the first says so, and then each face or layer with all its
// mips, largest first. A volume has all the slices of one mip before those of the next.
#pragma once

#include <array>
#include <cstdint>

namespace galley::dds {

struct Header {
  std::array<char, 4> magic = {'D', 'D', 'S', ' '};
  std::uint32_t size = 124;
  std::uint32_t flags = 0x21007;  ///< It has caps, a height, a width, a pixel format and a mip count.
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::uint32_t pitch_or_size = 0;
  std::uint32_t depth = 0;
  std::uint32_t mip_count = 0;
  std::array<std::uint32_t, 11> reserved{};
  std::uint32_t format_size = 32;
  std::uint32_t format_flags = 4;  ///< The format is named by `four_cc`.
  std::array<char, 4> four_cc = {'D', 'X', '1', '0'};
  std::uint32_t pixel_bits = 0;
  std::array<std::uint32_t, 4> masks{};
  std::array<std::uint32_t, 5> caps = {0x1000};  ///< It is a texture.
};
static_assert(sizeof(Header) == 128);

struct Dx10Header {
  std::uint32_t dxgi_format = 0;
  std::uint32_t dimension = 3;  ///< 3 is 2D, and 4 is 3D.
  std::uint32_t flags = 0;
  std::uint32_t array_size = 1;
  std::uint32_t alpha_mode = 0;  ///< 2 is premultiplied, and 3 is opaque.
};

inline constexpr std::uint32_t kHasPitch = 0x8;
inline constexpr std::uint32_t kHasLinearSize = 0x80000;
inline constexpr std::uint32_t kMipCaps = 0x400008;

inline constexpr std::uint32_t kComplexCaps = 0x8;
inline constexpr std::uint32_t kCubeCaps = 0xfe00;
inline constexpr std::uint32_t kCubeFlag = 4;

inline constexpr std::uint32_t kHasDepth = 0x800000;
inline constexpr std::uint32_t kVolumeCaps = 0x200000;

}  // namespace galley::dds
