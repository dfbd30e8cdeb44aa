#include "kinds/texture/evidence_counts.h"

#include <cmath>
#include <cstdlib>

namespace galley {
namespace {

using Levels = std::array<int, 3>;

Levels LevelsOf(Pixel pixel) {
  return {ChannelOf(pixel, 0), ChannelOf(pixel, 1), ChannelOf(pixel, 2)};
}

int SpreadOf(const Levels& levels) {
  return std::max({levels[0], levels[1], levels[2]}) - std::min({levels[0], levels[1], levels[2]});
}

bool IsCutOut(Pixel pixel) {
  return ChannelOf(pixel, 3) <= 2 && SpreadOf(LevelsOf(pixel)) <= PixelCounts::kGraySpreads[1];
}

void CountIf(std::uint32_t& count, bool holds) {
  count += holds ? 1 : 0;
}

/// One pixel in four along a side, but for very small and for large pictures.
std::uint32_t SamplesAlong(std::uint32_t side) {
  return std::min(side, std::clamp(side / 4, 16U, 64U));
}

/// Returns a place in one of the `cells` that divide `side`. Each `seed` shifts it differently within its
/// cell, so that the samples cannot fall in step with a pattern, such as the slats of a vent.
std::uint32_t PlaceInCell(std::uint32_t cell, std::uint32_t cells, std::uint32_t side, std::uint32_t seed) {
  return static_cast<std::uint32_t>(cell * std::uint64_t{side} / cells) +
         (seed * 2654435761U >> 16U) % (side / cells);
}

void CountColor(Pixel pixel, PixelCounts& counts) {
  const Levels levels = LevelsOf(pixel);
  const int alpha = ChannelOf(pixel, 3);
  const int spread = SpreadOf(levels);
  ++counts.samples;
  CountIf(counts.cut_out, IsCutOut(pixel));
  CountIf(counts.opaque, alpha == 255);
  CountIf(counts.midtones, !IsCutOut(pixel) && levels[1] > 24 && levels[1] < 232);
  for (std::size_t i = 0; i < 3; ++i) {
    CountIf(counts.gray[i], spread <= PixelCounts::kGraySpreads[i]);
    counts.least[i] = std::min(counts.least[i], static_cast<std::uint8_t>(levels[i]));
    counts.most[i] = std::max(counts.most[i], static_cast<std::uint8_t>(levels[i]));
  }
  if (spread <= PixelCounts::kGraySpreads.back()) return;
  const auto pinned = std::ranges::count_if(levels, [](int level) { return level <= 5 || level >= 250; });
  CountIf(counts.pinned, pinned > 0);
  CountIf(counts.pure, pinned > 1 || levels[1] <= 5);
  CountIf(counts.blue_pinned, levels[2] <= 12 || levels[2] >= 230);
  CountIf(counts.red_high, levels[0] >= 128);
  const int sum = levels[0] + levels[1] + levels[2];
  CountIf(counts.weights, std::abs(sum - 255) <= 4 || std::abs(sum + alpha - 255) <= 4);
}

void CountEdge(Pixel one, Pixel other, PixelCounts& counts) {
  if (IsCutOut(one) || IsCutOut(other)) return;
  Levels dark = LevelsOf(one);
  Levels light = LevelsOf(other);
  if (dark[0] + dark[1] + dark[2] > light[0] + light[1] + light[2]) std::swap(dark, light);
  // Haze adds about the same to each channel, and shade takes about the same share of each. Neither can move
  // a channel that is at zero.
  int live = 0;
  int largest_step = 0;
  std::pair steps(255, -255);
  std::pair shares(1024, -1024);
  for (std::size_t c = 0; c < 3; ++c) {
    if (std::max(dark[c], light[c]) <= 8) continue;
    const int step = light[c] - dark[c];
    const int share = step * 1024 / (std::max(dark[c], light[c]) + 8);
    ++live;
    largest_step = std::max(largest_step, std::abs(step));
    steps = {std::min(steps.first, step), std::max(steps.second, step)};
    shares = {std::min(shares.first, share), std::max(shares.second, share)};
  }
  // Edges between grays say nothing, and they are all that the blank parts of a packed map have.
  if (largest_step < 6 || std::max(SpreadOf(dark), SpreadOf(light)) <= PixelCounts::kGraySpreads[0]) return;
  ++counts.edges;
  CountIf(counts.coupled_edges, live > 1 && steps.first > 0 &&
                                    (3 * steps.first >= steps.second || 3 * shares.first >= shares.second));
}

void CountGrain(Pixel left, Pixel middle, Pixel right, PixelCounts& counts) {
  int bend = 0;
  for (int c = 0; c < 3; ++c)
    bend = std::max(bend, std::abs(ChannelOf(left, c) + ChannelOf(right, c) - 2 * ChannelOf(middle, c)));
  CountIf(counts.smooth, bend <= 2);
  CountIf(counts.grainy, bend >= 48);
}

void CountPrecision(const Light& pixel, PixelCounts& counts) {
  const float rounded = static_cast<float>(ToUnorm(pixel[0], 255)) / 255;
  CountIf(counts.exactly_gray, pixel[0] == pixel[1] && pixel[0] == pixel[2]);
  CountIf(counts.deep, std::abs(pixel[0] - rounded) > 1e-6F);
  CountIf(counts.negative, std::min({pixel[0], pixel[1], pixel[2]}) < -0.05F);
  counts.signed_vectors.Add(ToPixel(
      Light{pixel[0] / 2 + 0.5F, pixel[1] / 2 + 0.5F, pixel[2] == 0 ? 0 : pixel[2] / 2 + 0.5F, pixel[3]}));
}

/// `place` is where the pixel lies in a cube of that `side`.
void CountInCube(Pixel pixel, const std::array<std::uint32_t, 3>& place, std::uint32_t side,
                 PixelCounts& counts) {
  for (std::size_t c = 0; c < 3; ++c) {
    PixelCounts::CubeHalf& half = counts.cube[c][2 * place[c] >= side ? 1 : 0];
    half.sum += ChannelOf(pixel, static_cast<int>(c));
    ++half.samples;
  }
}

}  // namespace

void VectorCounts::Add(Pixel pixel) {
  const Levels levels = LevelsOf(pixel);
  const Levels vector = {2 * levels[0] - 255, 2 * levels[1] - 255, 2 * levels[2] - 255};
  const int flat = vector[0] * vector[0] + vector[1] * vector[1];
  const int square = flat + vector[2] * vector[2];
  const bool is_black = levels[0] + levels[1] + levels[2] <= 12;
  if (is_black || square <= 3 * 5 * 5 || IsCutOut(pixel)) return;
  ++samples;
  CountIf(unit, square >= 245 * 245 && square <= 265 * 265);
  CountIf(nearly_unit, square >= 224 * 224 && square <= 286 * 286);
  CountIf(in_disc, flat <= 265 * 265);
  CountIf(upright, vector[2] > 64 && vector[2] >= std::max(std::abs(vector[0]), std::abs(vector[1])));
  CountIf(off_diagonal, std::abs(vector[0] - vector[1]) > 8);
  CountIf(level, flat <= 2 && vector[2] >= 253);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    CountIf(positive[axis], vector[axis] > 8);
    CountIf(negative[axis], vector[axis] < -8);
    sum[axis] += vector[axis];
  }
}

std::uint32_t CubeSideOf(Extent size) {
  constexpr std::uint32_t kSmallestSide = 8;
  const std::uint64_t shorter = std::min(size.width, size.height);
  if (shorter >= kSmallestSide && shorter * shorter == std::max(size.width, size.height))
    return static_cast<std::uint32_t>(shorter);
  for (std::uint32_t columns = 3; size.width == size.height && columns <= 16; ++columns) {
    if (columns * columns * columns == size.width) return columns * columns;
  }
  return 0;
}

template <typename P>
void CountPixels(const BasicImage<P>& image, std::uint32_t first_row, std::uint32_t end_row,
                 const Swizzle& swizzle, PixelCounts& counts) {
  const Extent size = image.Size();
  const Extent grid = {SamplesAlong(size.width), SamplesAlong(size.height)};
  const std::uint32_t cube_side = CubeSideOf(size);
  // JPEG blurs colour over a few pixels, so that the channels of any picture change together at close range.
  const std::uint32_t reach = std::max(size.width / 64, std::min(size.width - 1, 2U));
  const bool has_swizzle = swizzle != Swizzle{ChannelSource::kRed, ChannelSource::kGreen,
                                              ChannelSource::kBlue, ChannelSource::kAlpha};
  for (std::uint32_t line = 0; line < grid.height; ++line) {
    const std::uint32_t y = PlaceInCell(line, grid.height, size.height, line + 1);
    if (y < first_row || y >= end_row) continue;
    const std::span<const P> row = image.Row(y);
    for (std::uint32_t column = 0; column < grid.width; ++column) {
      const std::uint32_t x = PlaceInCell(column, grid.width, size.width, line * grid.width + column);
      std::array<P, 4> near = {row[x], row[x > 0 ? x - 1 : x], row[std::min(x + 1, size.width - 1)],
                               row[x + reach < size.width ? x + reach : x - std::min(x, reach)]};
      if (has_swizzle) ApplySwizzle(swizzle, near);
      const Pixel pixel = ToPixel(near[0]);
      CountColor(pixel, counts);
      counts.vectors.Add(pixel);
      CountGrain(ToPixel(near[1]), pixel, ToPixel(near[2]), counts);
      CountEdge(pixel, ToPixel(near[3]), counts);
      if constexpr (std::is_same_v<P, Light>) CountPrecision(near[0], counts);
      if (cube_side == 0) continue;
      const std::uint32_t slice = y / cube_side * (size.width / cube_side) + x / cube_side;
      CountInCube(pixel, {x % cube_side, y % cube_side, slice}, cube_side, counts);
    }
  }
}

template void CountPixels(const Image&, std::uint32_t, std::uint32_t, const Swizzle&, PixelCounts&);
template void CountPixels(const FloatImage&, std::uint32_t, std::uint32_t, const Swizzle&, PixelCounts&);

}  // namespace galley
