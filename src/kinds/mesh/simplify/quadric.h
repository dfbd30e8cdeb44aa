#pragma once

#include "geometry/vectors.h"

namespace galley::mesh {

/// A weighted sum of squared distances from planes, after Garland and Heckbert. Each point of a mesh keeps
/// one in coordinates that start at the point itself, so floats hold it well however fine the mesh is.
struct Quadric {
  // The sum at `v` is `v' A v + 2 b' v + c`, where A is symmetric.
  float xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
  Float3 b{};
  float c = 0;
  float weight = 0;

  /// Adds the plane through the origin that `normal` stands on, with a weight of `scale` times its squared
  /// length.
  void AddPlane(Vector normal, double scale) {
    const Vector scaled = normal * scale;
    xx += static_cast<float>(scaled.x * normal.x);
    yy += static_cast<float>(scaled.y * normal.y);
    zz += static_cast<float>(scaled.z * normal.z);
    xy += static_cast<float>(scaled.x * normal.y);
    xz += static_cast<float>(scaled.x * normal.z);
    yz += static_cast<float>(scaled.y * normal.z);
    weight += static_cast<float>(Dot(scaled, normal));
  }

  Vector TimesMatrix(Vector v) const {
    return {xx * v.x + xy * v.y + xz * v.z, xy * v.x + yy * v.y + yz * v.z, xz * v.x + yz * v.y + zz * v.z};
  }

  double SumAt(Vector v) const { return std::max(Dot(v, TimesMatrix(v) + Widen(b) * 2) + c, 0.0); }

  /// Adds a quadric in whose coordinates this one's origin is at `origin`.
  void Absorb(const Quadric& other, Vector origin) {
    xx += other.xx;
    yy += other.yy;
    zz += other.zz;
    xy += other.xy;
    xz += other.xz;
    yz += other.yz;
    b = Narrow(Widen(b) + Widen(other.b) + other.TimesMatrix(origin));
    c += static_cast<float>(other.SumAt(origin));
    weight += other.weight;
  }
};

}  // namespace galley::mesh
