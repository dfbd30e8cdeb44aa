#include "codecs/half_image.h"

#include <cmath>
#include <vector>

#include "codecs/filter_taps.h"

namespace galley {
namespace {

/// Calls `visit(source_place, weight)` for each tap of target pixel `at`, and returns the sum of the weights.
float ForEachTap(std::uint32_t source_size, std::uint32_t target_size, std::size_t at, bool wraps,
                 const auto& visit) {
  const double ratio = static_cast<double>(source_size) / target_size;
  const double radius = std::max(ratio, 1.0);
  const double center = (static_cast<double>(at) + 0.5) * ratio - 0.5;
  float sum = 0;
  for (auto tap = static_cast<std::int64_t>(std::floor(center - radius)) + 1;
       static_cast<double>(tap) < center + radius; ++tap) {
    const auto weight = static_cast<float>(radius - std::abs(static_cast<double>(tap) - center));
    visit(WithinEdges(tap, source_size, wraps), weight);
    sum += weight;
  }
  return sum;
}

void AddScaled(const Light& light, float weight, Light& sum) {
  for (std::size_t c = 0; c < 4; ++c) sum[c] += light[c] * weight;
}

}  // namespace

void ResampleHalfRow(const HalfImage& source, bool wraps, std::size_t y, HalfImage& target) {
  std::vector<Light> line(source.Size().width);
  const float column_weight =
      ForEachTap(source.Size().height, target.Size().height, y, wraps, [&](std::size_t row, float weight) {
        for (std::size_t x = 0; x < line.size(); ++x)
          AddScaled(FromHalves(source.Row(row)[x]), weight, line[x]);
      });
  for (std::size_t x = 0; x < target.Size().width; ++x) {
    Light sum{};
    const float row_weight =
        ForEachTap(source.Size().width, target.Size().width, x, wraps,
                   [&](std::size_t column, float weight) { AddScaled(line[column], weight, sum); });
    for (float& channel : sum) channel /= column_weight * row_weight;
    target.Row(y)[x] = ToHalves(sum);
  }
}

}  // namespace galley
