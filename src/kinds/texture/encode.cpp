#include "kinds/texture/encode.h"

#include "base/byte_io.h"
#include "base/try.h"
#include "codecs/astc/rdo.h"
#include "kinds/texture/astc_decoder.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/plain_formats.h"

namespace galley {
namespace {

Extent BlockExtentOf(TextureFormat format) {
  return {InfoOf(format).block_side, InfoOf(format).block_side};
}

std::size_t BlocksPerPiece(const Encoding& encoding) {
  if (InfoOf(encoding.format).block_side == 1) return std::size_t{1} << 16U;
  if (InfoOf(encoding.format).IsAstc()) return AstcBlocksPerChunk(encoding.AsAstc());
  return BlocksPerChunk(BlockFormatOf(encoding.format).value_or(BlockFormat::kBc7), encoding.quality);
}

Status EncodeImage(const Encoding& encoding, const HalfImage& image, std::span<std::uint8_t> out) {
  return galley::EncodeImage(encoding, ToFloatImage(image), out);
}

/// Fills `out` with the blocks from number `first` on, in a format of blocks that is not wide.
void EncodeRun(const Encoding& encoding, std::span<const Image> images, std::size_t first,
               std::span<std::uint8_t> out) {
  if (const std::optional<BlockFormat> format = BlockFormatOf(encoding.format))
    return EncodeBlocks(*format, encoding.quality, images, first, out);
  EncodeAstc(encoding.AsAstc(), images, first, out);
}

/// The encoders take a whole chain as one run of blocks, so that small mips share vectors.
void EncodeChain(const Encoding& encoding, std::span<const Image> images, std::span<std::uint8_t> out,
                 JobContext& context) {
  const std::size_t chunk_blocks = BlocksPerPiece(encoding);
  const std::size_t chunk_size = chunk_blocks * InfoOf(encoding.format).block_size;
  context.ParallelFor((out.size() + chunk_size - 1) / chunk_size, [&](std::size_t chunk) {
    EncodeRun(encoding, images, chunk * chunk_blocks,
              out.subspan(chunk * chunk_size, std::min(chunk_size, out.size() - chunk * chunk_size)));
  });
}

}  // namespace

std::vector<ImagePiece> PiecesOf(const Encoding& encoding, Extent size, std::uint32_t first_row,
                                 std::uint32_t end_row, std::span<std::uint8_t> out) {
  const TextureFormatInfo& info = InfoOf(encoding.format);
  assert(first_row % encoding.RowsInPiece() == 0 || first_row == end_row);
  const auto blocks = static_cast<std::uint32_t>(BlocksPerPiece(encoding));
  const std::uint32_t across = (size.width + info.block_side - 1) / info.block_side;
  const Extent most = encoding.rdo.level > 0 ? Extent{encoding.RowsInPiece(), encoding.RowsInPiece()}
                                             : Extent{std::min(blocks, across) * info.block_side,
                                                      std::max(blocks / across, 1U) * info.block_side};
  const auto pitch = static_cast<std::size_t>(info.SizeOf(size.width, 1));
  std::vector<ImagePiece> pieces;
  for (std::uint32_t top = first_row; top < end_row; top += most.height) {
    for (std::uint32_t left = 0; left < size.width; left += most.width) {
      const Extent own = {std::min(most.width, size.width - left), std::min(most.height, end_row - top)};
      const auto start = static_cast<std::size_t>(info.SizeOf(size.width, top) + info.SizeOf(left, 1));
      const auto reach =
          static_cast<std::size_t>(info.SizeOf(size.width, own.height) + info.SizeOf(own.width, 1)) - pitch;
      pieces.push_back({left, top, own, out.subspan(start, reach), pitch});
    }
  }
  return pieces;
}

Status EncodeImage(const Encoding& encoding, Image image, std::span<std::uint8_t> out) {
  const TextureFormatInfo& info = InfoOf(encoding.format);
  if (info.IsWide()) return EncodeImage(encoding, ToFloatImage(image), out);
  assert(encoding.held == encoding.stored);
  if (encoding.rdo.level > 0 && TileLayoutOf(info.format, image.Size()).Count() >= kFewestBlocksInTile) {
    const std::optional<BlockFormat> format = BlockFormatOf(info.format);
    format ? EncodeTileWithRdo(*format, encoding.quality, encoding.rdo, image, out)
           : EncodeAstcTileWithRdo(encoding.AsAstc(), encoding.rdo, image, out);
  } else if (info.block_side > 1) {
    EncodeRun(encoding, {&image, 1}, 0, out);
  } else if (info.format == TextureFormat::kRgba8) {
    std::ranges::copy(image.View(), out.begin());
  } else {
    StorePlainPixels(info, ToFloatImage(image).Pixels(), out);
  }
  return {};
}

Status EncodeImage(const Encoding& encoding, FloatImage image, std::span<std::uint8_t> out) {
  const TextureFormatInfo& info = InfoOf(encoding.format);
  ChangeTransfer(encoding.held, encoding.stored, image.Pixels());
  if (!info.IsWide()) {
    Encoding as_stored = encoding;
    as_stored.held = encoding.stored;
    return EncodeImage(as_stored, ToImage(image), out);
  }
  if (info.block_side > 1) {
    const HalfImage halves = ToHalfImage(image);
    info.IsAstc() ? EncodeAstcHdr(encoding.AsAstc(), {&halves, 1}, 0, out)
                  : EncodeBc6h(encoding.quality, {&halves, 1}, 0, out);
  } else {
    StorePlainPixels(info, image.Pixels(), out);
  }
  return {};
}

template <typename P>
Status EncodePiece(const Encoding& encoding, BasicImage<P> pixels, const ImagePiece& piece) {
  const TextureFormatInfo& info = InfoOf(encoding.format);
  const auto size = static_cast<std::size_t>(info.SizeOf(piece.size.width, piece.size.height));
  if (size == piece.out.size()) return EncodeImage(encoding, std::move(pixels), piece.out);
  Bytes rows(size);
  GALLEY_TRY(EncodeImage(encoding, std::move(pixels), rows));
  const auto row_size = static_cast<std::size_t>(info.SizeOf(piece.size.width, 1));
  CopyRows(rows, row_size, row_size, piece.out, piece.pitch);
  return {};
}

template Status EncodePiece(const Encoding&, Image, const ImagePiece&);
template Status EncodePiece(const Encoding&, FloatImage, const ImagePiece&);

template <typename P>
Status EncodeMips(const Encoding& encoding, std::span<const BasicImage<P>> images, std::size_t slices,
                  std::uint32_t level, Ktx2File& file, JobContext& context) {
  if constexpr (std::is_same_v<P, Pixel>) {
    if (const TextureFormatInfo& info = InfoOf(encoding.format);
        info.block_side > 1 && !info.IsWide() && encoding.rdo.level == 0) {
      EncodeChain(encoding, images, file.MipsUpTo(level), context);
      return context.IsCancelled() ? Cancelled() : Status();
    }
  }
  std::vector<std::pair<const BasicImage<P>*, ImagePiece>> pieces;
  for (std::size_t i = 0; i < images.size(); ++i) {
    const std::span mip = file.Mip(level + static_cast<std::uint32_t>((images.size() - 1 - i) / slices));
    const Extent size = images[i].Size();
    for (const ImagePiece& piece :
         PiecesOf(encoding, size, 0, size.height, mip.subspan(i % slices * (mip.size() / slices))))
      pieces.emplace_back(&images[i], piece);
  }
  std::vector<Status> outcomes(pieces.size());
  context.ParallelFor(pieces.size(), [&](std::size_t i) {
    const auto& [image, piece] = pieces[i];
    outcomes[i] = EncodePiece(encoding, image->Cut(piece.left, piece.top, piece.size), piece);
  });
  for (const Status& outcome : outcomes) GALLEY_TRY(outcome);
  return context.IsCancelled() ? Cancelled() : Status();
}

template Status EncodeMips(const Encoding&, std::span<const Image>, std::size_t, std::uint32_t, Ktx2File&,
                           JobContext&);
template Status EncodeMips(const Encoding&, std::span<const FloatImage>, std::size_t, std::uint32_t,
                           Ktx2File&, JobContext&);

Result<CookedTexture> EncodeTexture(const Ktx2Description& description, std::span<const HalfImage> images,
                                    Quality quality, JobContext& context) {
  Ktx2File file(description);
  GALLEY_TRY(EncodeMips({description.format, quality}, images, images.size() / description.mip_count, 0, file,
                        context));
  return CookedTexture{file.Take()};
}

Result<Image> DecodeTexels(TextureFormat format, bool is_srgb, ByteSpan stored, Extent size) {
  assert(!InfoOf(format).IsWide());
  if (InfoOf(format).IsAstc()) return DecodeAstc(BlockExtentOf(format), is_srgb, stored, size);
  if (const std::optional<BlockFormat> blocks = BlockFormatOf(format))
    return DecodeBlocks(*blocks, stored, size);
  if (format == TextureFormat::kRgba8) return Image::CopyOf(stored, size);
  GALLEY_ASSIGN(const FloatImage wide, DecodeWideTexels(format, is_srgb, stored, size));
  return ToImage(wide);
}

Result<FloatImage> DecodeWideTexels(TextureFormat format, bool is_srgb, ByteSpan stored, Extent size) {
  if (format == TextureFormat::kBc6h) return ToFloatImage(DecodeBc6h(stored, size));
  if (InfoOf(format).IsAstc() && InfoOf(format).is_float)
    return DecodeAstcHdr(BlockExtentOf(format), stored, size);
  if (InfoOf(format).block_side > 1) {
    GALLEY_ASSIGN(const Image narrow, DecodeTexels(format, is_srgb, stored, size));
    return ToFloatImage(narrow);
  }
  FloatImage image(size);
  LoadPlainPixels(InfoOf(format), stored, image.Pixels());
  return image;
}

}  // namespace galley
