#pragma once

#include <memory>

#include "galley/result.h"
#include "geometry/triangles.h"
#include "kinds/lightmap/trace_job.h"

namespace galley::bake {

struct SurfacePoint {
  Vector position;  ///< A hair off the surface, so that rays can start there.
  Vector normal;
};

/// `face` is the triangle's unit normal.
SurfacePoint LiftedOff(Vector position, Vector face, Vector normal);

/// The triangles of the instances that cast shadows, in Embree. Every method is safe on any thread.
class RayScene {
 public:
  struct Hit {
    SurfacePoint point;  ///< On the side that the ray came from.
    Vector albedo;
    bool is_inside = false;  ///< It is the back of a surface that has one side.
  };

  /// `job` must outlive it.
  static Result<std::unique_ptr<RayScene>> Build(const TraceJob& job);
  virtual ~RayScene() = default;

  /// `direction` is of unit length.
  virtual std::optional<Hit> Cast(Vector origin, Vector direction) const = 0;
  virtual bool IsBlocked(Vector origin, Vector direction, double distance) const = 0;
};

}  // namespace galley::bake
