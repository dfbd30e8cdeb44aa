#include "codecs/filter_taps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "codecs/block_strip.h"

namespace galley {
namespace {

constexpr int kRadius = 3;  // In target pixels.
static_assert(kHalvingTaps == std::size_t{4} * kRadius);
constexpr double kBeta = 4;
constexpr int kSamplesPerPixel = 64;

// These are power series because the C library's functions differ between systems in their last bits.
constexpr double Sinc(double x) {
  const double square = x * x * std::numbers::pi * std::numbers::pi;
  double sum = 0;
  double term = 1;
  for (int k = 1; k < 32; ++k) {
    sum += term;
    term *= -square / (2 * k * (2 * k + 1));
  }
  return sum;
}

constexpr double BesselOfRoot(double square) {
  double sum = 0;
  double term = 1;
  for (int k = 1; k < 20; ++k) {
    sum += term;
    term *= square / (4 * k * k);
  }
  return sum;
}

constexpr auto kKaiser = [] {
  std::array<float, kRadius * kSamplesPerPixel + 1> table{};
  for (std::size_t i = 0; i + 1 < table.size(); ++i) {
    const double x = static_cast<double>(i) / kSamplesPerPixel;
    table[i] = static_cast<float>(Sinc(x) * BesselOfRoot(kBeta * kBeta * (1 - x * x / (kRadius * kRadius))));
  }
  return table;
}();

float Kaiser(double distance) {
  const double place = std::abs(distance) * kSamplesPerPixel;
  const auto below = static_cast<std::size_t>(place);
  if (below + 1 >= kKaiser.size()) return 0;
  const auto fraction = static_cast<float>(place - static_cast<double>(below));
  return kKaiser[below] + (kKaiser[below + 1] - kKaiser[below]) * fraction;
}

}  // namespace

FilterTaps::FilterTaps(std::uint32_t source_size, std::uint32_t target_size, std::size_t begin,
                       std::size_t length)
    : halves(source_size == 2 * target_size), first((length + kMaxLanes - 1) / kMaxLanes * kMaxLanes) {
  const double ratio = static_cast<double>(source_size) / target_size;
  const double scale = std::max(ratio, 1.0);
  const double radius = source_size == target_size ? 0.5 : kRadius * scale;
  count = static_cast<std::size_t>(std::ceil(2 * radius));
  sharp.resize(halves ? count : count * first.size());
  soft.resize(sharp.size());
  for (std::size_t at = 0; at < length; ++at) {
    const double center = (static_cast<double>(begin + at) + 0.5) * ratio - 0.5;
    const double start = std::ceil(center - radius);
    if (at == 0) origin = static_cast<std::int64_t>(start);
    first[at] = static_cast<std::int32_t>(static_cast<std::int64_t>(start) - origin);
    if (halves && at > 0) continue;
    float sum = 0;
    float magnitude = 0;
    for (std::size_t tap = 0; tap < count; ++tap) {
      const float weight = Kaiser((start + static_cast<double>(tap) - center) / scale);
      sharp[Index(tap, at)] = weight;
      sum += weight;
      magnitude += std::abs(weight);
    }
    for (std::size_t tap = 0; tap < count; ++tap) {
      soft[Index(tap, at)] = std::abs(sharp[Index(tap, at)]) / magnitude;
      sharp[Index(tap, at)] /= sum;
    }
  }
  reach = static_cast<std::size_t>(first[length - 1]) + count;
}

std::size_t WithinEdges(std::int64_t coordinate, std::uint32_t size, bool wraps) {
  if (!wraps) return static_cast<std::size_t>(std::clamp<std::int64_t>(coordinate, 0, size - 1));
  while (coordinate < 0) coordinate += size;
  while (coordinate >= size) coordinate -= size;
  return static_cast<std::size_t>(coordinate);
}

}  // namespace galley
