#include "codecs/alpha.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "codecs/channels.h"

namespace galley {
namespace {

int LeastPassingAlpha(double cutoff) {
  return std::clamp(static_cast<int>(std::ceil(cutoff * 255 - 1e-4)), 1, 255);
}

std::uint8_t AlphaOf(const Light& pixel) {
  return ToStored(pixel[3], Transfer::kLinear);
}

double SumFrom(const AlphaCounts& counts, int alpha) {
  return static_cast<double>(std::accumulate(counts.begin() + alpha, counts.end(), std::uint64_t{0}));
}

}  // namespace

bool IsOpaque(std::span<const Pixel> pixels) {
  Pixel common = ~0U;
  for (const Pixel pixel : pixels) common &= pixel;
  return ChannelOf(common, 3) == 255;
}

bool IsOpaque(std::span<const Light> pixels) {
  return std::ranges::all_of(pixels, [](const Light& pixel) { return pixel[3] >= 1; });
}

bool IsClear(std::span<const Pixel> pixels) {
  return std::ranges::all_of(pixels, [](Pixel pixel) { return ChannelOf(pixel, 3) == 0; });
}

bool IsClear(std::span<const Light> pixels) {
  return std::ranges::all_of(pixels, [](const Light& pixel) { return pixel[3] <= 0; });
}

AlphaCounts CountAlphas(std::span<const Light> pixels) {
  AlphaCounts counts{};
  for (const Light& pixel : pixels) ++counts[AlphaOf(pixel)];
  return counts;
}

AlphaCounts CountAlphas(std::span<const Pixel> pixels) {
  AlphaCounts counts{};
  for (const Pixel pixel : pixels) ++counts[ChannelOf(pixel, 3)];
  return counts;
}

double Coverage(const AlphaCounts& counts, double cutoff) {
  return SumFrom(counts, LeastPassingAlpha(cutoff)) / SumFrom(counts, 0);
}

AlphaMap MatchCoverage(const AlphaCounts& counts, double cutoff, double coverage) {
  const int passing = LeastPassingAlpha(cutoff);
  const double wanted = coverage * SumFrom(counts, 0);
  int threshold = passing;
  double least_miss = std::abs(SumFrom(counts, passing) - wanted);
  double above = 0;
  for (int alpha = 255; alpha > 0; --alpha) {
    above += static_cast<double>(counts[static_cast<std::size_t>(alpha)]);
    const double miss = std::abs(above - wanted);
    if (miss < least_miss ||
        (miss == least_miss && std::abs(alpha - passing) < std::abs(threshold - passing))) {
      threshold = alpha;
      least_miss = miss;
    }
  }
  AlphaMap map;
  for (int alpha = 0; alpha < 256; ++alpha) {
    map[static_cast<std::size_t>(alpha)] =
        static_cast<std::uint8_t>(std::min(alpha * passing / threshold, 255));
  }
  return map;
}

void MapAlpha(const AlphaMap& map, std::span<Pixel> pixels) {
  for (Pixel& pixel : pixels) pixel = (pixel & 0xffffffU) | Pixel{map[ChannelOf(pixel, 3)]} << 24U;
}

void MapAlpha(const AlphaMap& map, std::span<Light> pixels) {
  for (Light& pixel : pixels) pixel[3] = static_cast<float>(map[AlphaOf(pixel)]) / 255;
}

}  // namespace galley
