#include "kinds/texture/encode.h"

#include "base/try.h"
#include "kinds/texture/astc.h"
#include "kinds/texture/block_format.h"

namespace galley {
namespace {

void CopyOut(const auto& images, std::span<std::uint8_t> out) {
  auto next = out.begin();
  for (const auto& image : images) next = std::ranges::copy(image.View(), next).out;
}

/// `encode` takes the number of a chunk's first block, and the bytes to fill.
void InChunks(std::span<std::uint8_t> out, std::size_t block_size, std::size_t chunk_blocks,
              JobContext& context, const auto& encode) {
  const std::size_t chunk_size = chunk_blocks * block_size;
  context.ParallelFor((out.size() + chunk_size - 1) / chunk_size, [&](std::size_t chunk) {
    encode(chunk * chunk_blocks,
           out.subspan(chunk * chunk_size, std::min(chunk_size, out.size() - chunk * chunk_size)));
  });
}

Result<CookedTexture> Timed(const Ktx2Description& description, JobContext& context, const auto& fill) {
  Ktx2File file = MakeKtx2(description);
  const auto start = std::chrono::steady_clock::now();
  GALLEY_TRY(fill(file.Mips()));
  if (context.IsCancelled()) return Cancelled();
  return CookedTexture{std::move(file.bytes), std::chrono::steady_clock::now() - start};
}

}  // namespace

Result<CookedTexture> EncodeTexture(const Ktx2Description& description, std::span<const Image> images,
                                    Quality quality, JobContext& context) {
  return Timed(description, context, [&](std::span<std::uint8_t> out) {
    if (IsAstc(description.format))
      return EncodeAstc({InfoOf(description.format).block_side, description.srgb}, quality, images, out,
                        context);
    if (const std::optional<BlockFormat> format = BlockFormatOf(description.format)) {
      InChunks(out, BlockSize(*format), BlocksPerChunk(*format, quality), context,
               [&](std::size_t first, std::span<std::uint8_t> part) {
                 EncodeBlocks(*format, quality, images, first, part);
               });
    } else {
      CopyOut(images, out);
    }
    return Status();
  });
}

Result<CookedTexture> EncodeTexture(const Ktx2Description& description, std::span<const HalfImage> images,
                                    Quality quality, JobContext& context) {
  return Timed(description, context, [&](std::span<std::uint8_t> out) {
    if (description.format == TextureFormat::kBc6h) {
      InChunks(
          out, 16, BlocksPerChunk(BlockFormat::kBc7, quality), context,
          [&](std::size_t first, std::span<std::uint8_t> part) { EncodeBc6h(quality, images, first, part); });
    } else {
      CopyOut(images, out);
    }
    return Status();
  });
}

}  // namespace galley
