#include "kinds/texture/cook.h"

#include <fmt/core.h>

#include "base/try.h"
#include "codecs/alpha.h"
#include "kinds/texture/image_file.h"
#include "kinds/texture/layers.h"
#include "kinds/texture/mip_chain.h"
#include "kinds/texture/usage.h"

namespace galley {
namespace {

/// The setting names a family, and the picture decides the rest.
TextureFormat FinalFormat(const auto& top_mips, const TextureSettings& settings, JobContext& context) {
  const TextureFormatInfo& info = InfoOf(settings.format);
  const Extent size = top_mips.front().Size();
  if (info.dxgi_format != 0 && (size.width % info.block_side != 0 || size.height % info.block_side != 0)) {
    if (settings.align == BlockAlignment::kUncompressed)
      return info.is_float ? TextureFormat::kRgba16f : TextureFormat::kRgba8;
    context.Note("the texture's sides are not multiples of 4, which Direct3D needs of a compressed texture",
                 R"(if you ship on Direct3D, set align = "pad", "resize" or "uncompressed")");
  }
  const auto needs_alpha = [&] {
    return !settings.ignores_alpha &&
           std::ranges::any_of(top_mips, [](const auto& mip) { return !IsOpaque(mip.Pixels()); });
  };
  if (settings.format == TextureFormat::kEtc2Rgb) {
    return settings.role.usage == TextureUsage::kNormal ? TextureFormat::kEacRg11
           : needs_alpha()                              ? TextureFormat::kEtc2Rgba
                                                        : TextureFormat::kEtc2Rgb;
  }
  if ((settings.format == TextureFormat::kBc1 || settings.format == TextureFormat::kBc6h) && needs_alpha()) {
    context.Warn(fmt::format("the image has transparency, which {} drops", info.name),
                 info.is_float ? R"(to keep it, set format = "rgba16f")"
                               : R"(to keep it, set format = "bc3" or "bc7")");
  }
  return settings.format;
}

/// Every layer's mips, in KTX2's order.
template <typename P>
Result<std::vector<BasicImage<P>>> BuildMips(BasicImage<P> picture, const LayerPlan& plan,
                                             const TextureSettings& settings, JobContext& context) {
  std::vector<std::vector<BasicImage<P>>> chains;
  for (BasicImage<P>& layer : CutLayers(std::move(picture), plan)) {
    GALLEY_ASSIGN(chains.emplace_back(), BuildMipChain(std::move(layer), settings, context));
  }
  std::vector<BasicImage<P>> mips;
  for (std::size_t level = 0; level < chains.front().size(); ++level) {
    for (auto& chain : chains) mips.push_back(std::move(chain[level]));
  }
  context.SetProgress(0.4F);
  return mips;
}

template <typename P>
Result<CookedTexture> Finish(const std::vector<BasicImage<P>>& mips, std::size_t layers,
                             const TextureSettings& settings, JobContext& context) {
  const TextureFormat format = FinalFormat(std::span(mips).last(layers), settings, context);
  const Ktx2Description description{
      .format = format,
      .srgb = TransferOf(settings.role.usage) == Transfer::kSrgb && InfoOf(format).vulkan_srgb != 0,
      .width = mips.back().Size().width,
      .height = mips.back().Size().height,
      .mip_count = static_cast<std::uint32_t>(mips.size() / layers),
      .usage = ToString(settings.role.usage),
      .layers = settings.role.layout == TextureLayout::kArray ? static_cast<std::uint32_t>(layers) : 0,
      .is_cube = settings.role.layout == TextureLayout::kCube,
      .premultiplied = settings.premultiply};
  return EncodeTexture(description, mips, settings.quality, context);
}

}  // namespace

Result<CookedTexture> CookTexture(ByteSpan image_file, const TextureSettings& settings, JobContext& context) {
  GALLEY_ASSIGN(const ImageHeader header, ReadImageHeader(image_file));
  GALLEY_ASSIGN(const LayerPlan plan, PlanLayers(header.size, settings));
  const bool to_floats = InfoOf(settings.format).is_float;
  const Transfer transfer = TransferOf(settings.role.usage);
  if (header.is_hdr && to_floats) {
    GALLEY_ASSIGN(HalfImage picture, DecodeHalfImage(image_file, context));
    GALLEY_ASSIGN(const std::vector<HalfImage> mips, BuildMips(std::move(picture), plan, settings, context));
    return Finish(mips, plan.cells.size(), settings, context);
  }

  GALLEY_ASSIGN(Image picture, DecodeImage(image_file, context, transfer));
  context.SetProgress(0.3F);
  GALLEY_ASSIGN(std::vector<Image> mips, BuildMips(std::move(picture), plan, settings, context));
  if (!to_floats) return Finish(mips, plan.cells.size(), settings, context);
  std::vector<HalfImage> halves;
  for (const Image& mip : std::exchange(mips, {})) halves.push_back(ToHalfImage(mip, transfer));
  return Finish(halves, plan.cells.size(), settings, context);
}

}  // namespace galley
