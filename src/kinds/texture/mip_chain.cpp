#include "kinds/texture/mip_chain.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

#include "base/try.h"
#include "codecs/alpha.h"
#include "codecs/resample.h"
#include "formats/texture/texture_format.h"

namespace galley {
namespace {

template <typename P, typename Work>
void ForEachRun(BasicImage<P>& image, JobContext& context, const Work& work) {
  constexpr std::size_t kRun = std::size_t{1} << 19U;
  const std::span<P> pixels = image.Pixels();
  context.ParallelFor((pixels.size() + kRun - 1) / kRun, [&](std::size_t run) {
    work(pixels.subspan(run * kRun, std::min(kRun, pixels.size() - run * kRun)));
  });
}

FilterOptions ChooseFilter(auto& source, const TextureSettings& settings, JobContext& context) {
  if (settings.role.usage == TextureUsage::kData) return {PixelContent::kLinear, false, settings.wrap};
  if (settings.role.usage == TextureUsage::kNormal) return {PixelContent::kNormal, false, settings.wrap};
  std::atomic<bool> transparent = false;
  if (!settings.ignores_alpha) {
    ForEachRun(source, context, [&](auto pixels) {
      if (!transparent && !IsOpaque(pixels)) transparent = true;
    });
  }
  return {PixelContent::kSrgb, transparent, settings.wrap};
}

Image Resample(const Image& source, Extent size, const FilterOptions& filter, JobContext& context) {
  Image target(size);
  context.ParallelFor(ResampleTileCount(size),
                      [&](std::size_t tile) { ResampleTile(source, filter, tile, target); });
  return target;
}

HalfImage Resample(const HalfImage& source, Extent size, const FilterOptions& filter, JobContext& context) {
  HalfImage target(size);
  context.ParallelFor(size.height, [&](std::size_t y) { ResampleHalfRow(source, filter, y, target); });
  return target;
}

template <typename P>
BasicImage<P> FitSize(BasicImage<P> image, const TextureSettings& settings, const FilterOptions& filter,
                      JobContext& context) {
  const auto longer_side = [&] { return std::max(image.Size().width, image.Size().height); };
  if (!settings.max_size && longer_side() > kMaxTextureSide) {
    context.Note("the image is halved until it fits the " + std::to_string(kMaxTextureSide) +
                     " pixels a side that GPUs take",
                 "to choose its size, set max_size");
  }
  while (longer_side() > settings.max_size.value_or(kMaxTextureSide)) {
    image = Resample(image, image.Size().NextMip(), filter, context);
  }
  const std::uint32_t side = std::min(InfoOf(settings.format).block_side, kAlignedSide);
  const auto whole_blocks = [&](std::uint32_t length) {
    return std::min(length + side - 1, kMaxTextureSide) / side * side;
  };
  const Extent aligned = {whole_blocks(image.Size().width), whole_blocks(image.Size().height)};
  if (aligned == image.Size() || context.IsCancelled()) return image;
  if (settings.align == BlockAlignment::kPad) return image.Cut(0, 0, aligned);
  if (settings.align == BlockAlignment::kResize) return Resample(image, aligned, filter, context);
  return image;
}

/// Largest first.
template <typename P>
std::vector<BasicImage<P>> Shrink(BasicImage<P> source, const TextureSettings& settings,
                                  const FilterOptions& filter, JobContext& context) {
  std::vector<BasicImage<P>> chain;
  chain.reserve(std::bit_width(kMaxTextureSide));
  chain.push_back(FitSize(std::move(source), settings, filter, context));
  while (settings.mips && chain.back().Size().Area() > 1)
    chain.push_back(Resample(chain.back(), chain.back().Size().NextMip(), filter, context));
  return chain;
}

AlphaCounts CountAlphas(auto& image, JobContext& context) {
  AlphaCounts total{};
  std::mutex mutex;
  ForEachRun(image, context, [&](auto pixels) {
    const AlphaCounts counts = galley::CountAlphas(pixels);
    const std::lock_guard lock(mutex);
    std::ranges::transform(total, counts, total.begin(), std::plus());
  });
  return total;
}

void KeepCoverage(auto& mip, double cutoff, double coverage, JobContext& context) {
  const AlphaMap map = MatchCoverage(CountAlphas(mip, context), cutoff, coverage);
  ForEachRun(mip, context, [&](auto pixels) { MapAlpha(map, pixels); });
}

}  // namespace

template <typename P>
Result<std::vector<BasicImage<P>>> BuildMipChain(BasicImage<P> source, const TextureSettings& settings,
                                                 JobContext& context) {
  if (settings.swizzle != kNoSwizzle)
    ForEachRun(source, context, [&](auto pixels) { ApplySwizzle(settings.swizzle, pixels); });
  if (settings.inverts) ForEachRun(source, context, [](auto pixels) { InvertColor(pixels); });
  if (settings.flip_green) ForEachRun(source, context, [](auto pixels) { FlipGreen(pixels); });
  if (settings.role.usage == TextureUsage::kNormal)
    ForEachRun(source, context, [](auto pixels) { Renormalize(pixels); });
  const FilterOptions filter = ChooseFilter(source, settings, context);
  const double cutoff = settings.alpha_cutoff;
  const AlphaCounts source_alphas = cutoff > 0 ? CountAlphas(source, context) : AlphaCounts{};
  const Extent source_size = source.Size();

  std::vector<BasicImage<P>> chain = Shrink(std::move(source), settings, filter, context);
  if (context.IsCancelled()) return Cancelled();

  // Alpha is scaled only now, so that one mip's scaling does not feed the next.
  for (BasicImage<P>& mip : chain) {
    if (cutoff > 0 && mip.Size().Area() < source_size.Area())
      KeepCoverage(mip, cutoff, Coverage(source_alphas, cutoff), context);
    if (settings.premultiply) ForEachRun(mip, context, [](auto pixels) { Premultiply(pixels); });
  }
  std::ranges::reverse(chain);
  return chain;
}

template Result<std::vector<Image>> BuildMipChain(Image, const TextureSettings&, JobContext&);
template Result<std::vector<HalfImage>> BuildMipChain(HalfImage, const TextureSettings&, JobContext&);

}  // namespace galley
