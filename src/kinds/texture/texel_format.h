// The formats in which DDS and KTX2 files hold texels. There are many more of them than galley cooks to.
#pragma once

#include <optional>

#include "codecs/block_variants.h"
#include "kinds/texture/image_file.h"

namespace galley {

enum class TexelCoding : std::uint8_t { kPlain, kBlocks, kBc6h, kAstc, kAstcHdr };
enum class TexelNumber : std::uint8_t { kUnsigned, kSigned, kFloat, kSharedExponent };

/// The bits of a plain texel that hold one channel, counted from the lowest of its first byte.
struct ChannelBits {
  unsigned first = 0;
  unsigned count = 0;  ///< It is zero for a channel that the format lacks, and at most 32.

  friend constexpr bool operator==(ChannelBits, ChannelBits) = default;
};

struct TexelFormat {
  TexelCoding coding = TexelCoding::kPlain;
  Extent block{1, 1};
  std::uint32_t block_size = 0;                 ///< In bytes.
  TexelNumber number = TexelNumber::kUnsigned;  ///< Only plain texels and BC6H use this.
  std::array<ChannelBits, 4> channels{};
  BlockFormat blocks = BlockFormat::kBc1;
  BlockVariant variant = BlockVariant::kOrdinary;

  std::uint64_t SizeOf(Extent size) const {
    return std::uint64_t{(size.width + block.width - 1) / block.width} *
           ((size.height + block.height - 1) / block.height) * block_size;
  }
  SampleType Samples() const;

  /// Returns how many of red, green and blue the format holds.
  int Colors() const;

  /// True for integers that stand for the range from -1 to 1. They are decoded to that from 0 to 1.
  bool IsSignedInteger() const {
    return variant == BlockVariant::kSigned ||
           (coding == TexelCoding::kPlain && number == TexelNumber::kSigned);
  }

  friend constexpr bool operator==(const TexelFormat&, const TexelFormat&) = default;
};

struct NamedTexelFormat {
  TexelFormat format;
  bool is_srgb = false;
};

/// These take a `DXGI_FORMAT` and a `VkFormat`, and return nothing for one that galley does not read.
std::optional<NamedTexelFormat> FindDxgiFormat(std::uint32_t number);
std::optional<NamedTexelFormat> FindVulkanFormat(std::uint32_t number);

/// Returns the format of cooked textures that has the same bytes, if there is one.
std::optional<TextureFormat> CookedFormatOf(const TexelFormat& format);

/// Decodes `size` texels, whose blocks `stored` must cover. A lone red channel is gray. Any other channel
/// that the format lacks is 0, or 1 for alpha.
Status DecodeStoredTexels(const TexelFormat& format, bool is_srgb, ByteSpan stored, Extent size,
                          std::span<Pixel> out);
Status DecodeStoredTexels(const TexelFormat& format, bool is_srgb, ByteSpan stored, Extent size,
                          std::span<Light> out);

}  // namespace galley
