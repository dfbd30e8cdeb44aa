// Reads a cooked texture in place. It is a KTX2 file with no supercompression, so each mip can go to the GPU
// as it is.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"
#include "galley/sliced_bytes.h"

namespace galley {

/// How a texture's pixels are stored. Later versions may add formats, but never renumber these.
enum class TextureFormat : std::uint8_t {
  kRgba8,
  kRgba16f,
  kBc1,
  kBc3,
  kBc4,
  kBc5,
  kBc6h,
  kBc7,
  kEtc2Rgb,
  kEtc2Rgba,
  kEacRg11,
  kAstc4x4,
  kAstc6x6,
  kR8,
  kRg8,
  kR16,
  kRg16,
  kRgba16,
  kR32f,
  kRgba32f,
  kRgb9e5,
  kEacR11,
  kAstc5x5,
  kAstc8x8,
  kAstcHdr4x4,
  kAstcHdr6x6
};

/// Where one channel of a sampled texel comes from.
enum class ChannelSource : std::uint8_t { kRed, kGreen, kBlue, kAlpha, kZero, kOne };

/// The sources of red, green, blue and alpha.
using Swizzle = std::array<ChannelSource, 4>;

/// One mip of one layer, cube face or depth slice.
struct TextureMip {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  ByteSpan bytes;  ///< Rows of pixels or of blocks, from the top down, with no padding.
};

/// A view does not own its bytes, which must outlive it and the mips that it returns. It is safe on any
/// thread, and only a failure to open allocates.
class TextureView {
 public:
  static constexpr std::string_view kKind = "texture";

  /// Checks every size and offset, and fails if the bytes are damaged. No later call can fail.
  static Result<TextureView> Open(const SlicedBytes& sliced);
  static Result<TextureView> Open(ByteSpan bytes) { return Open(SlicedBytes(bytes)); }

  TextureFormat Format() const { return format_; }

  /// Returns whether red, green and blue are sRGB-encoded.
  bool IsSrgb() const { return srgb_; }

  /// Returns the `VkFormat` that matches `Format` and `IsSrgb`.
  std::uint32_t VulkanFormat() const;

  /// Returns the swizzle to give the image view. A format of one channel holds gray, so it has red in all of
  /// red, green and blue. A normal map in ASTC holds Y in alpha, and the swizzle moves that to green.
  Swizzle GetSwizzle() const { return swizzle_; }

  /// These describe the whole texture, even if its largest mips are not in memory.
  std::uint32_t Width() const { return width_; }
  std::uint32_t Height() const { return height_; }
  std::uint32_t MipCount() const { return mip_count_; }

  /// Return the size of the picture before `align = "pad"` added to its right and bottom edges. Multiply UVs
  /// by these over `Width` and `Height`, which they equal in a texture that was not padded.
  std::uint32_t OriginalWidth() const { return original_size_[0]; }
  std::uint32_t OriginalHeight() const { return original_size_[1]; }

  /// Returns the largest mip that is in memory. All smaller mips are in memory too. It is above zero while
  /// the texture is still streaming in, or has given up detail.
  std::uint32_t FirstMip() const { return first_mip_; }

  bool IsPremultiplied() const { return premultiplied_; }
  bool IsCube() const { return is_cube_; }

  /// Returns the number of layers of an array texture, and zero for any other.
  std::uint32_t LayerCount() const { return layer_count_; }

  /// Returns the depth of a 3D texture, and zero for any other. A 3D texture has one mip.
  std::uint32_t Depth() const { return depth_; }

  /// Returns the number of images in each mip: the layers of an array, the depth slices of a 3D texture, the
  /// six faces of a cube map in the order +X, -X, +Y, -Y, +Z, -Z, or else one. These are slices in Direct3D's
  /// sense, and have nothing to do with those of SlicedBytes.
  std::uint32_t SliceCount() const {
    return is_cube_ ? 6 : layer_count_ + depth_ > 0 ? layer_count_ + depth_ : 1;
  }

  /// Returns one image of one mip. Level 0 is the largest, and the images of a level follow each other in
  /// memory. The result is empty if the texture has no such level or image, or if the level is not in memory.
  TextureMip Mip(std::uint32_t level, std::uint32_t image = 0) const;

 private:
  TextureView() = default;

  SlicedBytes bytes_;
  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
  std::uint32_t mip_count_ = 0;
  std::uint32_t first_mip_ = 0;
  std::uint32_t layer_count_ = 0;
  std::uint32_t depth_ = 0;
  std::array<std::uint32_t, 2> original_size_{};
  Swizzle swizzle_{};
  TextureFormat format_ = TextureFormat::kRgba8;
  bool srgb_ = false;
  bool premultiplied_ = false;
  bool is_cube_ = false;
};

}  // namespace galley
