#include "kinds/lightmap/worker/lamp.h"

#include <cassert>
#include <numbers>

#include "geometry/euler.h"

namespace galley::bake {

Lamp::Lamp(const LevelLight& light)
    : light_(light),
      inner_cosine_(CosineOfDegrees(light.inner_angle)),
      outer_cosine_(CosineOfDegrees(light.outer_angle)),
      area_(light.type == LightType::kArea ? Length(Cross(Widen(light.width), Widen(light.height))) : 0) {
  assert(light.type != LightType::kSky);
}

Vector Lamp::PointOnArea(double along_width, double along_height) const {
  return Widen(light_.position) + Widen(light_.width) * (along_width - 0.5) +
         Widen(light_.height) * (along_height - 0.5);
}

Vector Lamp::Arriving(const SurfacePoint& point) const {
  double share = -Dot(point.normal, Widen(light_.direction));
  if (light_.type != LightType::kSun) {
    const Vector toward = Widen(light_.position) - point.position;
    const double square = std::max(Dot(toward, toward), double{light_.radius} * light_.radius);
    const double of_range = light_.range > 0 ? square / (double{light_.range} * light_.range) : 0;
    if (of_range >= 1) return {};
    share = (HasArea() ? FromArea(point) : FromOnePoint(point)) * (1 - of_range * of_range);
  }
  return Widen(light_.color) * (std::max(share, 0.0) * light_.intensity * std::numbers::inv_pi);
}

double Lamp::ShareToward(double cosine) const {
  if (light_.type == LightType::kArea) return std::max(cosine, 0.0);
  if (cosine >= inner_cosine_) return 1;
  if (cosine <= outer_cosine_) return 0;
  // This is the curve that glTF's KHR_lights_punctual recommends.
  const double inward = (cosine - outer_cosine_) / (inner_cosine_ - outer_cosine_);
  return inward * inward;
}

double Lamp::FromOnePoint(const SurfacePoint& point) const {
  const Vector toward = Widen(light_.position) - point.position;
  const double square = std::max({Dot(toward, toward), double{light_.radius} * light_.radius, 1e-4});
  const double share = Dot(point.normal, toward) / (square * std::sqrt(square));
  if (light_.type == LightType::kPoint) return share;
  return share * ShareToward(-Dot(Normalized(toward), Widen(light_.direction)));
}

// Lambert's formula is exact for a polygon of even radiance. Each edge adds half of the angle that it spans
// from the point, times the cosine between the surface's normal and that of the plane through the edge and
// the point. The polygon is the part of the rectangle that is above the surface's horizon.
double Lamp::FromArea(const SurfacePoint& point) const {
  const Vector across = Cross(Widen(light_.width), Widen(light_.height));
  const double side = Dot(across, point.position - Widen(light_.position));
  if (side * Dot(across, Widen(light_.direction)) <= 0) return 0;

  const std::array<Vector, 4> corners = {PointOnArea(0, 0), PointOnArea(1, 0), PointOnArea(1, 1),
                                         PointOnArea(0, 1)};
  // Rounding can put the corners on alternate sides of the horizon, which gives six.
  std::array<Vector, 6> polygon;
  std::size_t count = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vector from = corners[i] - point.position;
    const Vector to = corners[(i + 1) % corners.size()] - point.position;
    const double from_height = Dot(from, point.normal);
    const double to_height = Dot(to, point.normal);
    if (from_height > 0) polygon[count++] = from;
    if ((from_height > 0) != (to_height > 0))
      polygon[count++] = from + (to - from) * (from_height / (from_height - to_height));
  }
  double degrees = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Vector next = polygon[(i + 1) % count];
    degrees += DegreesBetween(polygon[i], next) * Dot(Normalized(Cross(polygon[i], next)), point.normal);
  }
  // An intensity of 1 is a radiance of one over the area.
  return std::abs(degrees) * (std::numbers::pi / 360) / area_;
}

}  // namespace galley::bake
