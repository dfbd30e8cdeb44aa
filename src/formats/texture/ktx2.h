// KTX 2.0, as far as galley writes it: a 2D image, array or cube map with mips, or a 3D image with none.
// There is no supercompression.
//
//   Ktx2Header | Ktx2Level for each mip, largest first | data format descriptor | keys and values |
//   the mips, smallest first, each at a multiple of 4 bytes and of the size of a block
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

/// Returns the size of all the images of one mip.
std::uint64_t Ktx2MipSize(const Ktx2Header& header, const TextureFormatInfo& info, std::uint32_t level);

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
  ByteSpan irradiance;                           ///< Only an environment map has this.
  std::uint32_t depth = 0;                       ///< Zero unless the texture is 3D.
  std::array<std::uint32_t, 2> original_size{};  ///< The size before padding, or zeros if there is none.
  bool has_green_in_alpha = false;               ///< True if two channels are stored as gray and alpha.
};

/// A file for an encoder to fill in place. It starts with no mips, and grows with zeros as they are asked
/// for, so that a large one takes memory only as it is filled. Growing never moves its bytes.
class Ktx2File {
 public:
  explicit Ktx2File(const Ktx2Description& description);

  /// Returns every image of one mip, or only the first `size` bytes of them. Level 0 is the largest.
  std::span<std::uint8_t> Mip(std::uint32_t level, std::size_t size = SIZE_MAX);

  /// Returns the mips from the smallest up to `level`. Only formats of under 4 bytes a pixel have gaps in
  /// that.
  std::span<std::uint8_t> MipsUpTo(std::uint32_t level);

  /// Returns the whole file, and leaves this object empty.
  Bytes Take();

 private:
  Ktx2Level LevelAt(std::uint32_t level) const;

  Bytes bytes_;
  std::uint32_t mip_count_;
};

/// Returns the value of a key, or nothing. The keys and values that the header points to must lie within
/// `file`.
ByteSpan FindKtx2Value(ByteSpan file, std::string_view key);

/// These return what a Ktx2File recorded, or nothing. `file` must have passed TextureView::Open.
std::string_view Ktx2Usage(ByteSpan file);
ByteSpan Ktx2Irradiance(ByteSpan file);
ByteSpan Ktx2OriginalSize(ByteSpan file);
bool Ktx2HasGreenInAlpha(ByteSpan file);

/// A slice for each mip, but that the first has all that fit a page together with the header. None if that is
/// all.
std::vector<SliceInfo> Ktx2Slices(ByteSpan file);

}  // namespace galley
