#include "geometry/euler.h"

#include <numbers>

namespace galley {
namespace {

Quaternion TurnAbout(Vector axis, double degrees) {
  if (degrees == 0) return {};
  // The remainder is exact, and leaves a half angle of at most pi / 2, where twelve terms reach full
  // precision.
  const double half = std::remainder(degrees, 360.0) * (std::numbers::pi / 360);
  double sine = 1;
  double cosine = 1;
  for (int n = 24; n > 0; n -= 2) {
    sine = 1 - sine * half * half / (n * (n + 1));
    cosine = 1 - cosine * half * half / (n * (n - 1));
  }
  return {axis * (sine * half), cosine};
}

/// Returns the angle of the point (x, y), from -180 to 180 degrees.
double AngleOf(double x, double y) {
  if (y == 0) return x < 0 ? 180 : 0;
  if (x < 0) return (y > 0 ? 180 : -180) - AngleOf(-x, y);
  // Three halvings leave a tangent under 0.2, where twelve terms of the series reach full precision.
  for (int halving = 0; halving < 3; ++halving) x += std::sqrt(x * x + y * y);
  const double tangent = y / x;
  double sum = 0;
  for (int n = 23; n > 0; n -= 2) sum = 1.0 / n - sum * tangent * tangent;
  return 8 * tangent * sum * (180 / std::numbers::pi);
}

}  // namespace

Quaternion FromEuler(Vector degrees, std::string_view order) {
  Quaternion rotation;
  for (const char axis : order) {
    rotation = (axis == 'x'   ? TurnAbout({1, 0, 0}, degrees.x)
                : axis == 'y' ? TurnAbout({0, 1, 0}, degrees.y)
                              : TurnAbout({0, 0, 1}, degrees.z)) *
               rotation;
  }
  return rotation;
}

// This is the method of Bernardes and Viollet (2022). Sums and differences of the quaternion's parts give the
// half sum and the half difference of the outer angles, and stay exact where those two axes nearly coincide.
Vector ToEuler(const Quaternion& rotation, std::string_view order) {
  const auto index = [&](std::size_t place) { return static_cast<std::size_t>(order[place] - 'x'); };
  const double parity = (index(0) + 1) % 3 == index(1) ? 1 : -1;
  const std::array parts = {rotation.axis.x, rotation.axis.y, rotation.axis.z};
  const double a = rotation.w - parts[index(1)];
  const double b = parts[index(0)] + parts[index(2)] * parity;
  const double c = rotation.w + parts[index(1)];
  const double d = parts[index(2)] * parity - parts[index(0)];
  const double half_sum = AngleOf(a, b);
  const double half_difference = AngleOf(c, d);
  std::array<double, 3> degrees{};
  degrees[index(0)] = std::remainder(half_sum - half_difference, 360.0);
  degrees[index(1)] = 2 * AngleOf(std::sqrt(a * a + b * b), std::sqrt(c * c + d * d)) - 90;
  degrees[index(2)] = std::remainder((half_sum + half_difference) * parity, 360.0);
  return Widen(degrees);
}

Quaternion PartOfTurn(const Quaternion& rotation, double share) {
  const double degrees = 2 * AngleOf(std::abs(rotation.w), Length(rotation.axis));
  return TurnAbout(Normalized(rotation.axis), (rotation.w < 0 ? -degrees : degrees) * share);
}

double CosineOfDegrees(double degrees) {
  const double half_cosine = TurnAbout({}, degrees).w;
  return 2 * half_cosine * half_cosine - 1;
}

double DegreesBetween(Vector one, Vector other) {
  return AngleOf(Dot(one, other), Length(Cross(one, other)));
}

}  // namespace galley
