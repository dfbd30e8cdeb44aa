// A texture that a DDS or KTX2 source holds in the form that a GPU takes, with its faces, layers and mips.
#pragma once

#include <memory>
#include <vector>

#include "kinds/texture/settings.h"
#include "kinds/texture/texel_format.h"

namespace galley {

/// The images of one mip: one for each face, layer or slice.
struct StoredMip {
  ByteSpan bytes;
  std::size_t stride = 0;              ///< The bytes from the start of one image to that of the next.
  std::shared_ptr<const Bytes> owner;  ///< It holds `bytes` if they had to be unpacked.
};

enum class Supercompression : std::uint8_t { kNone, kZstd, kZlib };

/// It points into its file, and a parser has checked that every mip lies within that.
struct StoredTexture {
  std::string_view container;  ///< "DDS" or "KTX2".
  TexelFormat format;
  Extent size;  ///< The size of one image of the largest mip.
  TextureLayout layout = TextureLayout::kFlat;
  std::uint32_t layers = 1;

  /// The largest is first. That of a volume is the only one that can be opened.
  std::vector<StoredMip> mips;
  Supercompression supercompression = Supercompression::kNone;

  std::optional<Transfer> transfer;  ///< There is none if the file does not say.
  std::uint8_t primaries = 0;        ///< A `KHR_DF_PRIMARIES` value. 0 means unknown, and 1 is sRGB's.
  bool is_premultiplied = false;
  bool is_cube_array = false;  ///< The faces of its cubes are taken as the layers of an array.
  bool is_mirrored = false;
  bool is_upside_down = false;
  Swizzle swizzle = kNoSwizzle;
  ByteSpan palette;  ///< If there is one, a texel is an index into these 256 RGBA colours.

  Extent SizeOfMip(std::uint32_t level) const {
    return {MipSide(size.width, level), MipSide(size.height, level)};
  }
  std::size_t ImageSize(std::uint32_t level) const {
    return static_cast<std::size_t>(format.SizeOf(SizeOfMip(level)));
  }
  ByteSpan ImageIn(const StoredMip& mip, std::uint32_t level, std::size_t layer) const {
    return mip.bytes.subspan(layer * mip.stride, ImageSize(level));
  }
};

Result<StoredTexture> ParseDds(ByteSpan file);
Result<StoredTexture> ParseKtx2(ByteSpan file);

/// Parses a file of either kind.
Result<StoredTexture> ParseStoredTexture(ByteSpan file);

/// Returns why a KTX2 file cannot be cooked, if it holds Basis Universal data.
std::optional<Error> RefuseBasis(ByteSpan file);

/// Sets a parsed texture's size, layout and layers from its header's numbers, of which 0 means none. It fails
/// for numbers so large that sizes could overflow.
Status SetShape(StoredTexture& texture, Extent size, std::uint32_t depth, std::uint32_t array_size,
                bool is_cube);

/// Returns a mip without its supercompression.
Result<StoredMip> OpenStoredMip(const StoredTexture& texture, std::uint32_t level);

/// Fills `image` with a mip's images, one below the other, upright and with straight alpha.
template <typename P>
Status DecodeStoredMip(const StoredTexture& texture, std::uint32_t level, BasicImage<P>& image,
                       JobContext& context);

}  // namespace galley
