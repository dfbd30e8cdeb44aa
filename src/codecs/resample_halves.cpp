#include "codecs/resample.h"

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

/// Added to alpha as a weight, so that wholly transparent regions keep their colour.
constexpr float kLeastHalfWeight = 0x1p-14F;

Light Weighed(Light light) {
  const float weight = light[3] + kLeastHalfWeight;
  return {light[0] * weight, light[1] * weight, light[2] * weight, light[3]};
}

Light Unweighed(Light light) {
  const float weight = light[3] + kLeastHalfWeight;
  return {light[0] / weight, light[1] / weight, light[2] / weight, light[3]};
}

Light UnitNormal(Light stored) {
  float square = 0;
  for (std::size_t c = 0; c < 3; ++c) square += (stored[c] - 0.5F) * (stored[c] - 0.5F);
  if (square < 1e-6F) return {0.5F, 0.5F, 1, stored[3]};
  for (std::size_t c = 0; c < 3; ++c) stored[c] = (stored[c] - 0.5F) / (2 * std::sqrt(square)) + 0.5F;
  return stored;
}

}  // namespace

void ResampleHalfRow(const HalfImage& source, const FilterOptions& options, std::size_t y,
                     HalfImage& target) {
  std::vector<Light> line(source.Size().width);
  const float column_weight = ForEachTap(
      source.Size().height, target.Size().height, y, options.wraps, [&](std::size_t row, float weight) {
        for (std::size_t x = 0; x < line.size(); ++x) {
          const Light light = FromHalves(source.Row(row)[x]);
          AddScaled(options.weigh_by_alpha ? Weighed(light) : light, weight, line[x]);
        }
      });
  for (std::size_t x = 0; x < target.Size().width; ++x) {
    Light sum{};
    const float row_weight =
        ForEachTap(source.Size().width, target.Size().width, x, options.wraps,
                   [&](std::size_t column, float weight) { AddScaled(line[column], weight, sum); });
    for (float& channel : sum) channel /= column_weight * row_weight;
    if (options.weigh_by_alpha) sum = Unweighed(sum);
    target.Row(y)[x] = ToHalves(options.content == PixelContent::kNormal ? UnitNormal(sum) : sum);
  }
}

void Renormalize(std::span<HalfPixel> pixels) {
  for (HalfPixel& pixel : pixels) {
    Light stored = FromHalves(pixel);
    const float flat = (stored[0] - 0.5F) * (stored[0] - 0.5F) + (stored[1] - 0.5F) * (stored[1] - 0.5F);
    if (pixel[2] == 0) stored[2] = std::sqrt(std::max(0.25F - flat, 0.0F)) + 0.5F;
    pixel = ToHalves(UnitNormal(stored));
  }
}

}  // namespace galley
