// How much of one light reaches a surface when nothing is in the way.
#pragma once

#include "kinds/lightmap/worker/ray_scene.h"

namespace galley::bake {

/// A sun, a point, a spot or an area light.
class Lamp {
 public:
  explicit Lamp(const LevelLight& light);

  const LevelLight& Light() const { return light_; }

  /// True for an area light, unless its rectangle has no size.
  bool HasArea() const { return area_ > 0; }

  /// The point of an area light's rectangle that is these shares of the way along its two sides.
  Vector PointOnArea(double along_width, double along_height) const;

  /// Returns the irradiance over pi.
  Vector Arriving(const SurfacePoint& point) const;

 private:
  /// Each of these is an irradiance for an intensity of 1.
  double FromOnePoint(const SurfacePoint& point) const;
  double FromArea(const SurfacePoint& point) const;

  /// The share of its intensity that it sends in a direction whose angle to its own has this cosine.
  double ShareToward(double cosine) const;

  LevelLight light_;
  double inner_cosine_;
  double outer_cosine_;
  double area_;
};

}  // namespace galley::bake
