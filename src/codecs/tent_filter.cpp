#include "codecs/tent_filter.h"

#include <cmath>
#include <vector>

#include "codecs/filter_taps.h"

namespace galley {
namespace {

/// Sums are doubles, so that the largest floats cannot overflow and a constant stays exactly itself.
using Sum = std::array<double, 4>;

/// The source pixels that one target pixel takes along one axis, and their weights, which add up to 1.
struct TentTaps {
  TentTaps(std::uint32_t source_size, std::uint32_t target_size, std::size_t at) {
    const double ratio = static_cast<double>(source_size) / target_size;
    const double radius = std::max(ratio, 1.0);
    const double center = (static_cast<double>(at) + 0.5) * ratio - 0.5;
    first = static_cast<std::int64_t>(std::floor(center - radius)) + 1;
    double total = 0;
    for (std::int64_t tap = first; static_cast<double>(tap) < center + radius; ++tap)
      total += weights.emplace_back(radius - std::abs(static_cast<double>(tap) - center));
    for (double& weight : weights) weight /= total;
  }

  std::int64_t End() const { return first + std::ssize(weights); }

  std::int64_t first = 0;  ///< It may lie outside the image.
  std::vector<double> weights;
};

/// This is added to alpha as a weight, so that wholly transparent regions keep their colour.
constexpr double kLeastTentWeight = 0x1p-14;

double ColorWeight(double alpha, const FilterOptions& options) {
  return options.weigh_by_alpha ? std::max(alpha, 0.0) + kLeastTentWeight : 1;
}

Light UnitNormal(Light stored) {
  float square = 0;
  for (std::size_t c = 0; c < 3; ++c) square += (stored[c] - 0.5F) * (stored[c] - 0.5F);
  if (square < 1e-6F || std::isinf(square)) return {0.5F, 0.5F, 1, stored[3]};
  for (std::size_t c = 0; c < 3; ++c) stored[c] = (stored[c] - 0.5F) / (2 * std::sqrt(square)) + 0.5F;
  return stored;
}

Sum SumDownColumn(std::span<const Light* const> rows, std::size_t x, std::span<const double> weights,
                  const FilterOptions& options) {
  Sum sum{};
  for (std::size_t tap = 0; tap < rows.size(); ++tap) {
    const Light& pixel = rows[tap][x];
    const double color_weight = weights[tap] * ColorWeight(pixel[3], options);
    const Sum channel_weights = {color_weight, color_weight, color_weight, weights[tap]};
    for (std::size_t c = 0; c < 4; ++c) sum[c] += pixel[c] * channel_weights[c];
  }
  return sum;
}

Light SumAlongRow(std::span<const Sum> line, std::span<const double> weights, const FilterOptions& options) {
  Sum sum{};
  for (std::size_t tap = 0; tap < weights.size(); ++tap) {
    for (std::size_t c = 0; c < 4; ++c) sum[c] += line[tap][c] * weights[tap];
  }
  const double scale = 1 / ColorWeight(sum[3], options);
  const Light values = {static_cast<float>(sum[0] * scale), static_cast<float>(sum[1] * scale),
                        static_cast<float>(sum[2] * scale), static_cast<float>(sum[3])};
  return options.content == PixelContent::kNormal ? UnitNormal(values) : values;
}

}  // namespace

void FilterWithTent(const FloatImage& source, const FilterOptions& options, std::size_t left, std::size_t top,
                    Extent size, FloatImage& target) {
  const Extent whole = source.Size();
  std::vector<TentTaps> columns;
  columns.reserve(size.width);
  for (std::size_t x = 0; x < size.width; ++x)
    columns.emplace_back(whole.width, target.Size().width, left + x);
  const std::int64_t origin = columns.front().first;
  std::vector<std::size_t> places(static_cast<std::size_t>(columns.back().End() - origin));
  for (std::size_t x = 0; x < places.size(); ++x)
    places[x] = WithinEdges(origin + static_cast<std::int64_t>(x), whole.width, options.wraps.u);

  std::vector<Sum> line(places.size());
  std::vector<const Light*> rows;
  for (std::size_t y = top; y < top + size.height; ++y) {
    const TentTaps taps(whole.height, target.Size().height, y);
    rows.clear();
    for (std::int64_t tap = taps.first; tap < taps.End(); ++tap)
      rows.push_back(source.Row(WithinEdges(tap, whole.height, options.wraps.v)).data());
    for (std::size_t x = 0; x < places.size(); ++x)
      line[x] = SumDownColumn(rows, places[x], taps.weights, options);
    for (std::size_t x = 0; x < size.width; ++x) {
      const auto start = static_cast<std::size_t>(columns[x].first - origin);
      target.Row(y)[left + x] = SumAlongRow(std::span(line).subspan(start), columns[x].weights, options);
    }
  }
}

void Renormalize(std::span<Light> pixels) {
  for (Light& pixel : pixels) {
    const float flat = (pixel[0] - 0.5F) * (pixel[0] - 0.5F) + (pixel[1] - 0.5F) * (pixel[1] - 0.5F);
    if (pixel[2] == 0) pixel[2] = std::sqrt(std::max(0.25F - flat, 0.0F)) + 0.5F;
    pixel = UnitNormal(pixel);
  }
}

}  // namespace galley
