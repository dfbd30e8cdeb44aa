#include "codecs/astc/options.h"

#include <algorithm>
#include <cassert>

#include "codecs/astc/model.h"
#include "codecs/astc/rate_estimate.h"

namespace galley::astc {
namespace {

/// For one grid and number of planes, this has the bits of the mode with each range, or zero.
using ModesOfGrid = std::array<std::uint16_t, kAstcWeightRangeCount>;

float WeightNoise(const Grid& grid, Layout layout, AstcRange range) {
  const auto steps = static_cast<float>(LevelsOf(range) - 1);
  const auto weights = static_cast<float>(grid.width * grid.height);
  const float fitted = kFittedWeights + kFittedWeightsOfSubset * static_cast<float>(SubsetsOf(layout) - 1);
  const float share =
      (grid.is_full ? kFullGridNoise : kGridNoise) * grid.noise_share * weights / (weights + fitted);
  return share / (12 * (steps + kSpareSteps) * (steps + kSpareSteps));
}

void AddRun(Footprint& footprint, Layout layout, std::uint8_t grid, std::uint8_t budget,
            const ModesOfGrid& modes) {
  const int subsets = SubsetsOf(layout);
  const int count = EndpointCountOf(budget, subsets);
  OptionRun run = {grid, static_cast<std::uint16_t>(footprint.options.size())};
  for (const std::uint16_t mode_bits : modes) {
    const std::optional<AstcWeightMode> mode = WeightModeOf(mode_bits);
    const std::optional<AstcRange> range =
        mode ? EndpointRangeFor(count, EndpointBitsOf(*mode, subsets, budget % subsets != 0)) : std::nullopt;
    if (!mode || !range) continue;
    const float step = 255 / static_cast<float>(LevelsOf(*range) - 1);
    footprint.options.push_back({*mode, mode_bits, layout, grid, budget, *range,
                                 WeightNoise(footprint.grids[grid], layout, mode->range), step * step - 1,
                                 EstimatedAstcBits(*mode, subsets, count, *range)});
  }
  run.end = static_cast<std::uint16_t>(footprint.options.size());
  if (run.end > run.first) footprint.runs[static_cast<std::size_t>(layout)][budget].push_back(run);
}

}  // namespace

Footprint::Footprint(int block_side) : side(block_side), texels(side * side) {
  for (int width = 2; width <= side; ++width) {
    axes.emplace_back(side, width);
    for (int height = 2; height <= side; ++height) grids.emplace_back(side, width, height);
  }
  std::array<std::vector<ModesOfGrid>, 2> modes;
  modes.fill(std::vector<ModesOfGrid>(grids.size()));
  for (std::uint16_t mode_bits = 0; mode_bits < 2048; ++mode_bits) {
    const std::optional<AstcWeightMode> mode = WeightModeOf(mode_bits);
    if (!mode || mode->width > side || mode->height > side) continue;
    const auto grid = static_cast<std::size_t>((mode->width - 2) * (side - 1) + mode->height - 2);
    modes[mode->planes - 1U][grid][static_cast<std::size_t>(mode->range)] = mode_bits;
  }
  for (std::size_t number = 0; number < kLayoutCount; ++number) {
    const auto layout = static_cast<Layout>(number);
    first_options[number] = static_cast<std::uint32_t>(options.size());
    for (std::size_t grid = 0; grid < grids.size(); ++grid) {
      for (int budget = 0; budget <= std::min(3 * SubsetsOf(layout), int{kBudgetCount} - 1); ++budget) {
        AddRun(*this, layout, static_cast<std::uint8_t>(grid), static_cast<std::uint8_t>(budget),
               modes[static_cast<std::size_t>(PlanesOf(layout) - 1)][grid]);
      }
    }
    assert(options.size() - first_options[number] <= kMostOptionsOfLayout);
  }
}

}  // namespace galley::astc
