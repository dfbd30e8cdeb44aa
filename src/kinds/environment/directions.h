// Directions, and where they fall on a cube map or a panorama. The C library's trigonometry differs between
// systems in its last bits, so this has its own.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace galley::environment {

using Direction = std::array<float, 3>;

inline Direction Unit(const Direction& d) {
  const float scale = 1 / std::sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
  return {d[0] * scale, d[1] * scale, d[2] * scale};
}

inline Direction Cross(const Direction& a, const Direction& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// `s` goes right and `t` down, each from -1 to 1.
struct FacePoint {
  std::size_t face = 0;
  float s = 0;
  float t = 0;
};

/// As Vulkan and Direct3D lay a cube out. Not of unit length.
inline Direction DirectionOf(FacePoint point) {
  const auto [face, s, t] = point;
  return std::array<Direction, 6>{
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}}[face];
}

inline FacePoint PointOf(const Direction& d) {
  const float x = std::abs(d[0]);
  const float y = std::abs(d[1]);
  const float z = std::abs(d[2]);
  if (x >= y && x >= z) return {d[0] > 0 ? 0U : 1U, -d[2] / d[0], -d[1] / x};
  if (y >= z) return {d[1] > 0 ? 2U : 3U, d[0] / y, d[2] / d[1]};
  return {d[2] > 0 ? 4U : 5U, d[0] / d[2], -d[1] / z};
}

/// `place` counts texels, and may lie beyond the face.
inline float FaceCoordinate(float place, std::uint32_t side) {
  return 2 * place / static_cast<float>(side) - 1;
}

/// atan2, in turns: from -1/2 to 1/2.
inline float Turns(float y, float x) {
  const float longer = std::max(std::abs(x), std::abs(y));
  const float ratio = longer == 0 ? 0 : std::min(std::abs(x), std::abs(y)) / longer;
  // Halving the angle leaves a tangent small enough for a short series.
  const float half = ratio / (1 + std::sqrt(1 + ratio * ratio));
  float series = 0;
  for (const float term : {1.0F / 13, 1.0F / 11, 1.0F / 9, 1.0F / 7, 1.0F / 5, 1.0F / 3, 1.0F})
    series = term - half * half * series;
  float turns = half * series * std::numbers::inv_pi_v<float>;
  if (std::abs(y) > std::abs(x)) turns = 0.25F - turns;
  if (x < 0) turns = 0.5F - turns;
  return y < 0 ? -turns : turns;
}

}  // namespace galley::environment
