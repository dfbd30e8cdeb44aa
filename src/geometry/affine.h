#pragma once

#include <array>
#include <optional>

#include "geometry/vectors.h"

namespace galley {

/// A transform, as the images of the three axes and of the origin.
struct Affine {
  Vector x{1, 0, 0};
  Vector y{0, 1, 0};
  Vector z{0, 0, 1};
  Vector origin;

  Vector Direction(Vector v) const { return x * v.x + y * v.y + z * v.z; }
  Vector Point(Vector p) const { return Direction(p) + origin; }
  bool Mirrors() const { return Dot(x, Cross(y, z)) < 0; }

  /// The inverse transpose, up to a positive scale. Cofactors also serve a transform that flattens.
  Affine ForNormals() const {
    const double sign = Mirrors() ? -1 : 1;
    return {Cross(y, z) * sign, Cross(z, x) * sign, Cross(x, y) * sign, {}};
  }

  /// Nothing for a transform that flattens.
  std::optional<Affine> Inverse() const {
    const double scale = 1 / Dot(x, Cross(y, z));
    if (!std::isfinite(scale)) return std::nullopt;
    const std::array rows = {Cross(y, z) * scale, Cross(z, x) * scale, Cross(x, y) * scale};
    Affine inverse{{rows[0].x, rows[1].x, rows[2].x},
                   {rows[0].y, rows[1].y, rows[2].y},
                   {rows[0].z, rows[1].z, rows[2].z}};
    inverse.origin = inverse.Direction(origin) * -1;
    return inverse;
  }

  static Affine Scaling(double scale) { return {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}; }

  /// `inner`, then `outer`.
  friend Affine operator*(const Affine& outer, const Affine& inner) {
    return {outer.Direction(inner.x), outer.Direction(inner.y), outer.Direction(inner.z),
            outer.Point(inner.origin)};
  }

  /// From a 4x4 matrix in column-major order.
  template <typename Number>
  static Affine FromColumns(const std::array<Number, 16>& m) {
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
  }
};

inline bool FitsFloat(const Affine& transform) {
  return FitsFloat(transform.x) && FitsFloat(transform.y) && FitsFloat(transform.z) &&
         FitsFloat(transform.origin);
}

}  // namespace galley
