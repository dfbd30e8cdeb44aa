#include "kinds/texture/exporter.h"

#include <nlohmann/json.hpp>

#include "base/try.h"
#include "formats/texture/ktx2.h"
#include "kinds/texture/comparison.h"
#include "kinds/texture/export.h"
#include "kinds/texture/usage.h"

namespace galley {

Result<nlohmann::ordered_json> TextureExporter::Describe(const CookedAsset& asset) const {
  GALLEY_ASSIGN(const TextureView texture, TextureView::Open(asset.bytes));
  const std::optional<TextureUsage> usage = ParseUsage(Ktx2Usage(asset.bytes));
  if (!usage) return Invalid("the texture does not record its usage", "cook it again");
  std::string swizzle;
  for (const ChannelSource source : texture.GetSwizzle())
    swizzle += "rgba01"[static_cast<std::size_t>(source)];
  return nlohmann::ordered_json{{"format", InfoOf(texture.Format()).name},
                                {"width", texture.Width()},
                                {"height", texture.Height()},
                                {"mips", texture.MipCount()},
                                {"srgb", texture.IsSrgb()},
                                {"usage", ToString(*usage)},
                                {"vulkan_format", texture.VulkanFormat()},
                                {"faces", texture.IsCube() ? 6 : 1},
                                {"layers", texture.LayerCount()},
                                {"depth", texture.Depth()},
                                {"premultiplied", texture.IsPremultiplied()},
                                {"swizzle", swizzle},
                                {"original_width", texture.OriginalWidth()},
                                {"original_height", texture.OriginalHeight()}};
}

Result<Bytes> TextureExporter::Export(const CookedAsset& asset, const ExportOptions& options) const {
  return ExportTexture(asset.bytes, options.extension, options.mip);
}

Result<SourceComparison> TextureExporter::Compare(ByteSpan product, ByteSpan cooked,
                                                  JobContext& context) const {
  constexpr std::uint32_t kLargestShownSide = 4096;
  GALLEY_ASSIGN(TextureComparison pictures, CompareWithSource(product, cooked, context));
  if (context.IsCancelled()) return Cancelled();
  const Extent size = pictures.cooked.Size();
  SourceComparison comparison{size.width, size.height, std::max(size.width, size.height) > kLargestShownSide,
                              pictures.channels, pictures.psnr};
  GALLEY_ASSIGN(comparison.source_png, WritePng(ShrunkToFit(std::move(pictures.source), kLargestShownSide)));
  GALLEY_ASSIGN(comparison.cooked_png, WritePng(ShrunkToFit(std::move(pictures.cooked), kLargestShownSide)));
  return comparison;
}

Result<std::optional<double>> TextureExporter::MeasurePsnr(ByteSpan product, ByteSpan cooked,
                                                           JobContext& context) const {
  GALLEY_ASSIGN(const TextureComparison pictures, CompareWithSource(product, cooked, context));
  return pictures.psnr;
}

}  // namespace galley
