#include "kinds/texture/mip_chain.h"

#include <algorithm>
#include <bit>
#include <mutex>

#include "base/try.h"
#include "kinds/texture/picture_runs.h"

namespace galley {
namespace {

FilterOptions ChooseFilter(const TextureSettings& settings, SampleType samples, Transfer held,
                           bool is_opaque) {
  const PixelContent content = settings.role.usage == TextureUsage::kNormal ? PixelContent::kNormal
                               : held == Transfer::kSrgb                    ? PixelContent::kSrgb
                                                                            : PixelContent::kLinear;
  return {content, settings.AlphaIsOpacity() && !is_opaque, settings.wrap, samples == SampleType::kFloat};
}

/// The format of the settings counts too, so that a texture has one size even if only some platforms keep it
/// exact.
Extent AlignedSize(Extent size, const TextureSettings& settings, TextureFormat format) {
  const bool has_blocks = InfoOf(format).block_side > 1 || InfoOf(settings.format).block_side > 1;
  if (!has_blocks || (settings.align != BlockAlignment::kPad && settings.align != BlockAlignment::kResize))
    return size;
  const auto aligned = [](std::uint32_t side) {
    return (side + kAlignedSide - 1) / kAlignedSide * kAlignedSide;
  };
  return {aligned(size.width), aligned(size.height)};
}

template <typename P>
BasicImage<P> Resample(const BasicImage<P>& source, Extent size, const FilterOptions& filter,
                       JobContext& context) {
  BasicImage<P> target(size);
  context.ParallelFor(ResampleTiles(size).Area(),
                      [&](std::size_t tile) { ResampleTile(source, filter, tile, target); });
  return target;
}

template <typename P>
AlphaCounts CountAllAlphas(const BasicImage<P>& image, JobContext& context) {
  AlphaCounts total{};
  std::mutex mutex;
  ForEachRun(image.Pixels(), context, [&](auto pixels) {
    const AlphaCounts counts = CountAlphas(pixels);
    const std::lock_guard lock(mutex);
    std::ranges::transform(total, counts, total.begin(), std::plus());
  });
  return total;
}

}  // namespace

Extent ShrunkSize(Extent source, const TextureSettings& settings) {
  while (std::max(source.width, source.height) > settings.max_size.value_or(kMaxTextureSide))
    source = source.NextMip();
  return source;
}

MipRecipe::MipRecipe(Extent source, const TextureSettings& settings, TextureFormat format, SampleType samples,
                     Transfer held, bool is_opaque)
    : source_area(source.Area()),
      shrunk(ShrunkSize(source, settings)),
      top(AlignedSize(shrunk, settings, format)),
      pads(settings.align == BlockAlignment::kPad && top != shrunk),
      mip_count(settings.mips ? static_cast<std::uint32_t>(std::bit_width(std::max(top.width, top.height)))
                              : 1),
      filter(ChooseFilter(settings, samples, held, is_opaque)),
      alpha_cutoff(is_opaque ? 0 : settings.alpha_cutoff),
      premultiply(settings.premultiply && !is_opaque ? std::optional(held) : std::nullopt) {}

template <typename P>
double CoverageOf(const BasicImage<P>& source, const MipRecipe& recipe, JobContext& context) {
  return recipe.alpha_cutoff > 0 ? Coverage(CountAllAlphas(source, context), recipe.alpha_cutoff) : 1;
}

template <typename P>
Result<std::vector<BasicImage<P>>> BuildMipChain(BasicImage<P> source, const MipRecipe& recipe,
                                                 double coverage, JobContext& context) {
  while (source.Size() != recipe.shrunk)
    source = Resample(source, source.Size().NextMip(), recipe.filter, context);
  if (context.IsCancelled()) return Cancelled();
  if (recipe.top != recipe.shrunk)
    source =
        recipe.pads ? source.Cut(0, 0, recipe.top) : Resample(source, recipe.top, recipe.filter, context);

  std::vector<BasicImage<P>> chain;
  chain.reserve(recipe.mip_count);
  chain.push_back(std::move(source));
  while (chain.size() < recipe.mip_count)
    chain.push_back(Resample(chain.back(), chain.back().Size().NextMip(), recipe.filter, context));

  // Alpha is scaled only now, so that one mip's scaling does not feed the next.
  for (BasicImage<P>& mip : chain) {
    if (recipe.alpha_cutoff > 0 && mip.Size().Area() < recipe.source_area) {
      const AlphaMap map = MatchCoverage(CountAllAlphas(mip, context), recipe.alpha_cutoff, coverage);
      ForEachRun(mip.Pixels(), context, [&](auto pixels) { MapAlpha(map, pixels); });
    }
    if (const std::optional<Transfer> held = recipe.premultiply)
      ForEachRun(mip.Pixels(), context, [&](auto pixels) { Premultiply(*held, pixels); });
  }
  if (context.IsCancelled()) return Cancelled();
  std::ranges::reverse(chain);
  return chain;
}

template double CoverageOf(const Image&, const MipRecipe&, JobContext&);
template double CoverageOf(const FloatImage&, const MipRecipe&, JobContext&);
template Result<std::vector<Image>> BuildMipChain(Image, const MipRecipe&, double, JobContext&);
template Result<std::vector<FloatImage>> BuildMipChain(FloatImage, const MipRecipe&, double, JobContext&);

}  // namespace galley
