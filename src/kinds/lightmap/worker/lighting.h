// A path tracer for matt surfaces. Each result is irradiance over pi.
#pragma once

#include "kinds/lightmap/worker/lamp.h"

namespace galley::bake {

/// The same numbers for the same seed.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  /// Returns a number that is at least 0 and less than 1.
  double Roll();

 private:
  std::uint64_t state_;
};

class Lighting {
 public:
  struct Gathered {
    Vector light;
    bool is_buried = false;  ///< The point is inside something, such as a floor under a wall.
  };

  /// Both must outlive it.
  Lighting(const TraceJob& job, const RayScene& scene);

  /// Straight from every light but the sky.
  Vector Direct(const SurfacePoint& point, Dice& dice) const;

  /// Returns the light that comes from the sky and from other surfaces. `face` is the triangle's own normal.
  Gathered Indirect(const SurfacePoint& point, Vector face, Dice& dice) const;

 private:
  Vector FromOneLight(const SurfacePoint& point, Dice& dice) const;

  /// The share of the lamp's light that nothing blocks, as that many rays find it.
  double Unblocked(const SurfacePoint& point, const Lamp& lamp, std::uint32_t rays, Dice& dice) const;
  double UnblockedOfArea(const SurfacePoint& point, const Lamp& lamp, std::uint32_t rays, Dice& dice) const;
  bool Sees(const SurfacePoint& point, const LevelLight& light, Dice& dice) const;
  bool Reaches(const SurfacePoint& point, Vector toward) const;
  Vector Follow(RayScene::Hit hit, Dice& dice) const;

  const TraceJob& job_;
  const RayScene& scene_;
  Vector sky_;
  std::vector<Lamp> lamps_;
};

}  // namespace galley::bake
