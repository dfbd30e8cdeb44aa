// A cooked texture: a KTX2 file with no supercompression, so each mip goes to the GPU as it is.
#pragma once

#include <cstdint>
#include <string_view>

#include "galley/bytes.h"
#include "galley/result.h"
#include "galley/sliced_bytes.h"

namespace galley {

/// Later versions add formats, and never renumber these.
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
  kAstc6x6
};

struct TextureMip {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  ByteSpan bytes;  ///< Rows of pixels or of blocks, top first, with no gaps.
};

/// Refers to the bytes that it is opened on, which must outlive it. Safe on any thread.
class TextureView {
 public:
  static constexpr std::string_view kKind = "texture";

  /// Checks every size and offset, so that no later call can fail. Does not allocate on success.
  static Result<TextureView> Open(const SlicedBytes& sliced);
  static Result<TextureView> Open(ByteSpan bytes) { return Open(SlicedBytes(bytes)); }

  TextureFormat Format() const { return format_; }

  /// Whether red, green and blue are sRGB-encoded.
  bool IsSrgb() const { return srgb_; }

  /// The format and its encoding as a `VkFormat`.
  std::uint32_t VulkanFormat() const;

  std::uint32_t Width() const { return width_; }
  std::uint32_t Height() const { return height_; }
  std::uint32_t MipCount() const { return mip_count_; }

  /// The largest mip that is in memory, as are all smaller ones. Above zero while a texture streams.
  std::uint32_t FirstMip() const { return first_mip_; }

  bool IsPremultiplied() const { return premultiplied_; }
  bool IsCube() const { return is_cube_; }

  /// Zero unless it is an array.
  std::uint32_t LayerCount() const { return layer_count_; }

  /// Its layers, or its faces in the order +X, -X, +Y, -Y, +Z, -Z, or else one.
  std::uint32_t SliceCount() const { return is_cube_ ? 6 : layer_count_ > 0 ? layer_count_ : 1; }

  /// Level 0 is the largest. A level's slices follow each other in memory. Empty for one that the texture
  /// lacks, or that is not in memory.
  TextureMip Mip(std::uint32_t level, std::uint32_t slice = 0) const;

 private:
  TextureView() = default;

  SlicedBytes bytes_;
  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
  std::uint32_t mip_count_ = 0;
  std::uint32_t first_mip_ = 0;
  std::uint32_t layer_count_ = 0;
  TextureFormat format_ = TextureFormat::kRgba8;
  bool srgb_ = false;
  bool premultiplied_ = false;
  bool is_cube_ = false;
};

}  // namespace galley
