// The arithmetic of a clip's values, which the cook and the sampler share. It uses only operations that IEEE
// 754 rounds exactly.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace galley::clip_math {

/// A quaternion as x, y, z, w. Anything else fills it from the front, and leaves the rest zero.
using Value = std::array<double, 4>;

inline Value Scaled(const Value& a, double scale) {
  return {a[0] * scale, a[1] * scale, a[2] * scale, a[3] * scale};
}

inline Value Mix(const Value& a, double of_a, const Value& b, double of_b) {
  return {a[0] * of_a + b[0] * of_b, a[1] * of_a + b[1] * of_b, a[2] * of_a + b[2] * of_b,
          a[3] * of_a + b[3] * of_b};
}

inline double Inner(const Value& a, const Value& b) {
  return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

/// The rotation `b`, then `a`.
inline Value Compose(const Value& a, const Value& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
          a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
          a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
          a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

inline Value Conjugate(const Value& rotation) {
  return {-rotation[0], -rotation[1], -rotation[2], rotation[3]};
}

/// A rotation as three numbers, by stereographic projection. They change by about a quarter of its angle,
/// whichever way it turns, so one step size suits them all.
inline Value Project(const Value& rotation) {
  const double scale = (rotation[3] < 0 ? -1 : 1) / (1 + std::abs(rotation[3]));
  return {rotation[0] * scale, rotation[1] * scale, rotation[2] * scale, 0};
}

inline Value Unproject(const Value& point) {
  const double scale = 2 / (1 + Inner(point, point));
  return {point[0] * scale, point[1] * scale, point[2] * scale, scale - 1};
}

/// Turns at an even rate, the short way. sin(t a) / sin(a) is summed as a power series in cos(a) - 1, whose
/// terms at least halve; between neighbouring keys two or three are enough.
inline Value Slerp(const Value& from, const Value& to, double t) {
  static constexpr auto kFactors = [] {
    std::array<std::array<double, 2>, 28> factors{};
    for (std::size_t i = 0; i < factors.size(); ++i) {
      const auto n = static_cast<double>(i + 1);
      factors[i] = {1 / (n * (2 * n + 1)), n / (2 * n + 1)};
    }
    return factors;
  }();
  const double cosine = Inner(from, to);
  const double gap = std::abs(cosine) - 1;
  const double s = 1 - t;
  std::array term = {s, t};
  std::array sum = term;
  for (const auto& [slope, shift] : kFactors) {
    term = {term[0] * (slope * s * s - shift) * gap, term[1] * (slope * t * t - shift) * gap};
    sum = {sum[0] + term[0], sum[1] + term[1]};
    if (term[0] + term[1] < 3e-8) break;
  }
  return Mix(from, sum[0], to, cosine < 0 ? -sum[1] : sum[1]);
}

inline Value Between(bool is_rotation, const Value& from, const Value& to, double t) {
  return is_rotation ? Slerp(from, to, t) : Mix(from, 1 - t, to, t);
}

}  // namespace galley::clip_math
