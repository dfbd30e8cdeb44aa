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

inline constexpr std::uint32_t kFaceCount = 6;

inline float Dot(const Direction& a, const Direction& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Direction Unit(const Direction& d) {
  const float scale = 1 / std::sqrt(Dot(d, d));
  return {d[0] * scale, d[1] * scale, d[2] * scale};
}

inline float Distance(const Direction& a, const Direction& b) {
  const Direction gap = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return std::sqrt(Dot(gap, gap));
}

struct Texel {
  std::uint32_t face = 0;
  std::uint32_t x = 0;
  std::uint32_t y = 0;
};

/// Numbers the texels of a cube whose faces have that side.
inline std::size_t IndexOf(Texel texel, std::uint32_t side) {
  return (std::size_t{texel.face} * side + texel.y) * side + texel.x;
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

inline FacePoint CenterOf(Texel texel, std::uint32_t side) {
  const auto coordinate = [&](std::uint32_t place) {
    return static_cast<float>(2 * place + 1) / static_cast<float>(side) - 1;
  };
  return {texel.face, coordinate(texel.x), coordinate(texel.y)};
}

/// Returns the texel that a direction of any length points at.
inline Texel TexelAt(const Direction& d, std::uint32_t side) {
  std::uint32_t axis = std::abs(d[1]) > std::abs(d[0]) ? 1 : 0;
  if (std::abs(d[2]) > std::abs(d[axis])) axis = 2;
  const std::uint32_t face = 2 * axis + (d[axis] < 0 ? 1 : 0);
  const auto place_along = [&](FacePoint step) {
    const float coordinate = Dot(d, DirectionOf(step)) / std::abs(d[axis]) - 1;
    const float place = (coordinate + 1) / 2 * static_cast<float>(side);
    return std::min(static_cast<std::uint32_t>(std::max(place, 0.0F)), side - 1);
  };
  return {face, place_along({face, 1, 0}), place_along({face, 0, 1})};
}

/// Steradians for each unit of the face's area.
inline float AreaOf(FacePoint point) {
  const float square = 1 + point.s * point.s + point.t * point.t;
  return 1 / (square * std::sqrt(square));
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
