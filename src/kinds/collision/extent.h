#pragma once

#include <span>

#include "geometry/vectors.h"

namespace galley::collision {

/// The interval that some points cover along a direction.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void Include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double Size() const { return high - low; }
  double Middle() const { return (low + high) / 2; }

  static Extent Of(std::span<const Vector> points, Vector direction) {
    Extent extent;
    for (const Vector point : points) extent.Include(Dot(point, direction));
    return extent;
  }
};

inline constexpr std::array<Vector, 3> kUnitAxes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Returns the index of the first of the points, which must not be empty, with the greatest `measure`.
std::uint32_t FurthestBy(std::span<const Vector> points, const auto& measure) {
  std::uint32_t furthest = 0;
  double most = measure(points.front());
  for (std::uint32_t i = 1; i < points.size(); ++i) {
    const double value = measure(points[i]);
    furthest = value > most ? i : furthest;
    most = std::max(most, value);
  }
  return furthest;
}

inline std::uint32_t FurthestFrom(std::span<const Vector> points, Vector from) {
  return FurthestBy(points, [&](Vector point) { return Dot(point - from, point - from); });
}

inline Vector MeanOf(std::span<const Vector> points) {
  Vector sum;
  for (const Vector point : points) sum = sum + point;
  return sum * (1 / static_cast<double>(points.size()));
}

}  // namespace galley::collision
