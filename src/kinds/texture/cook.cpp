#include "kinds/texture/cook.h"

#include <algorithm>

#include "base/try.h"
#include "formats/ktx2.h"
#include "kinds/texture/block_format.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/mip_chain.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace {

TextureFormat FormatForSize(Extent size, const TextureSettings& settings, JobContext& context) {
  const std::uint32_t side = InfoOf(settings.format).block_side;
  if (size.width % side == 0 && size.height % side == 0) return settings.format;
  if (settings.align == BlockAlignment::kUncompressed) return TextureFormat::kRgba8;
  context.Note("the texture's sides are not multiples of 4, which Direct3D needs of a compressed texture",
               R"(if you ship on Direct3D, set align = "pad", "resize" or "uncompressed")");
  return settings.format;
}

void Encode(std::span<const Image> chain, TextureFormat format, Quality quality, std::span<std::uint8_t> out,
            JobContext& context) {
  const std::optional<BlockFormat> blocks = BlockFormatOf(format);
  if (!blocks) {
    auto next = out.begin();
    for (const Image& mip : chain) next = std::copy(mip.View().begin(), mip.View().end(), next);
    return;
  }
  const std::size_t chunk_blocks = BlocksPerChunk(*blocks, quality);
  const std::size_t chunk_size = chunk_blocks * BlockSize(*blocks);
  context.ParallelFor((out.size() + chunk_size - 1) / chunk_size, [&](std::size_t chunk) {
    const std::size_t at = chunk * chunk_size;
    EncodeBlocks(*blocks, quality, chain, chunk * chunk_blocks,
                 out.subspan(at, std::min(chunk_size, out.size() - at)));
  });
}

}  // namespace

Result<CookedTexture> CookTexture(ByteSpan image_file, const TextureSettings& settings, JobContext& context) {
  GALLEY_ASSIGN(Image source, DecodeImage(image_file, context));
  context.SetProgress(0.3F);
  GALLEY_ASSIGN(const std::vector<Image> chain, BuildMipChain(std::move(source), settings, context));
  context.SetProgress(0.4F);

  const Extent size = chain.back().Size();
  const TextureFormat format = FormatForSize(size, settings, context);
  const bool is_color = settings.usage == TextureUsage::kColor || settings.usage == TextureUsage::kUi;
  Ktx2File file = MakeKtx2({.format = format,
                            .srgb = is_color && InfoOf(format).vulkan_srgb != 0,
                            .width = size.width,
                            .height = size.height,
                            .mip_count = static_cast<std::uint32_t>(chain.size()),
                            .usage = ToString(settings.usage)});
  const auto start = std::chrono::steady_clock::now();
  Encode(chain, format, settings.quality, file.Mips(), context);
  if (context.IsCancelled()) return Cancelled();
  return CookedTexture{std::move(file.bytes), std::chrono::steady_clock::now() - start};
}

}  // namespace galley
