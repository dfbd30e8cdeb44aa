// KTX 2.0, as far as galley writes it: a 2D image, array or cube map with mips, and no supercompression.
//
//   Ktx2Header | Ktx2Level for each mip, largest first | data format descriptor | keys and values |
//   padding to a whole block | the mips, smallest first
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "formats/texture/texture_format.h"

namespace galley {

inline constexpr std::array<std::uint8_t, 12> kKtx2Identifier = {0xab, 'K',  'T',  'X',  ' ',  '2',
                                                                 '0',  0xbb, '\r', '\n', 0x1a, '\n'};

struct Ktx2Header {
  std::array<std::uint8_t, 12> identifier = kKtx2Identifier;
  std::uint32_t vulkan_format = 0;
  std::uint32_t type_size = 1;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t depth = 0;
  std::uint32_t layer_count = 0;
  std::uint32_t face_count = 1;
  std::uint32_t level_count = 0;
  std::uint32_t supercompression = 0;
  std::uint32_t descriptor_offset = 0;
  std::uint32_t descriptor_size = 0;
  std::uint32_t values_offset = 0;
  std::uint32_t values_size = 0;
  std::uint64_t global_offset = 0;
  std::uint64_t global_size = 0;
};
static_assert(sizeof(Ktx2Header) == 80);

struct Ktx2Level {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t uncompressed_size = 0;
};
static_assert(sizeof(Ktx2Level) == 24);

struct Ktx2Description {
  TextureFormat format = TextureFormat::kRgba8;
  bool srgb = false;  ///< Only for a format that has an sRGB form.
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t mip_count = 1;
  std::string_view usage;
  std::uint32_t layers = 0;  ///< Zero unless it is an array.
  bool is_cube = false;
  bool premultiplied = false;
  ByteSpan irradiance;  ///< Of an environment map.
};

/// A whole file whose mips are zeros, for an encoder to fill in place.
struct Ktx2File {
  Bytes bytes;
  std::size_t mips_offset = 0;

  /// Every mip, smallest first, with no gaps.
  std::span<std::uint8_t> Mips() { return std::span(bytes).subspan(mips_offset); }
};

Ktx2File MakeKtx2(const Ktx2Description& description);

/// What MakeKtx2 recorded, or nothing. `file` must have passed TextureView::Open.
std::string_view Ktx2Usage(ByteSpan file);
ByteSpan Ktx2Irradiance(ByteSpan file);

/// A slice for each mip, but that the first has all that fit a page together with the header. None if that is
/// all.
std::vector<SliceInfo> Ktx2Slices(ByteSpan file);

}  // namespace galley
