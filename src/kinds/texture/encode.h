// From finished pixels to the bytes of a texture format, and back.
#pragma once

#include <chrono>

#include "codecs/astc/encoder.h"
#include "codecs/channels.h"
#include "codecs/rdo.h"
#include "formats/texture/ktx2.h"
#include "galley/job.h"
#include "galley/result.h"

namespace galley {

struct CookedTexture {
  Bytes ktx2;
  std::chrono::duration<double> encode_time{};  ///< The time that the block encoder alone took.
};

struct Encoding {
  TextureFormat format = TextureFormat::kRgba8;
  Quality quality = Quality::kNormal;
  Transfer held = Transfer::kLinear;    ///< How the pixels that are given hold colour.
  Transfer stored = Transfer::kLinear;  ///< How the texture holds it.
  RdoGoal rdo;                          ///< Its level is 0 unless the format is one that it applies to.
  AstcChannels astc_channels = AstcChannels::kRgba;

  AstcEncoding AsAstc() const { return {InfoOf(format).block_side, quality, astc_channels}; }

  /// Returns the number of pixel rows that the top of each `ImagePiece` is a multiple of.
  std::uint32_t RowsInPiece() const { return InfoOf(format).block_side * (rdo.level > 0 ? kTileSide : 1); }

  /// True if the GPU decodes the texture's sRGB by itself.
  bool IsSrgbFormat() const { return stored == Transfer::kSrgb && InfoOf(format).vulkan_srgb != 0; }
};

/// A rectangle of an image that takes a millisecond or a few to encode. With `rdo` it is a tile of the pak
/// codec, and takes about ten.
struct ImagePiece {
  std::uint32_t left = 0;
  std::uint32_t top = 0;
  Extent size;
  std::span<std::uint8_t> out;  ///< From the piece's first block to its last.
  std::size_t pitch = 0;        ///< The bytes in one of the image's rows of blocks.
};

/// Returns the pieces that cover an image's rows from `first_row` up to `end_row`. Each of those is a
/// multiple of `Encoding::RowsInPiece`, or else the image's height. `out` starts with the image's first
/// block.
std::vector<ImagePiece> PiecesOf(const Encoding& encoding, Extent size, std::uint32_t first_row,
                                 std::uint32_t end_row, std::span<std::uint8_t> out);

/// These encode a whole image on the caller's thread. With `rdo`, it must be no larger than a piece.
Status EncodeImage(const Encoding& encoding, Image image, std::span<std::uint8_t> out);
Status EncodeImage(const Encoding& encoding, FloatImage image, std::span<std::uint8_t> out);

/// `pixels` are those of `piece`.
template <typename P>
Status EncodePiece(const Encoding& encoding, BasicImage<P> pixels, const ImagePiece& piece);

/// Fills the mips of `file` from its smallest up to `level`. `images` are in KTX2's order: the smallest mip
/// first, and within a mip each of its `slices` faces or layers in turn.
template <typename P>
Status EncodeMips(const Encoding& encoding, std::span<const BasicImage<P>> images, std::size_t slices,
                  std::uint32_t level, Ktx2File& file, JobContext& context);

/// Makes a whole texture of linear light, from images in KTX2's order.
Result<CookedTexture> EncodeTexture(const Ktx2Description& description, std::span<const HalfImage> images,
                                    Quality quality, JobContext& context);

/// These decode one image of a texture, as a GPU would with no swizzle and no sRGB. The first is only for a
/// format that is not wide. `stored` must cover `size`.
Result<Image> DecodeTexels(TextureFormat format, bool is_srgb, ByteSpan stored, Extent size);
Result<FloatImage> DecodeWideTexels(TextureFormat format, bool is_srgb, ByteSpan stored, Extent size);

}  // namespace galley
