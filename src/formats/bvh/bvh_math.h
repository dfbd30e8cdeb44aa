// The tests that the BVH's queries make, in doubles, so that rounding cannot open a crack between triangles.
#pragma once

#include <algorithm>
#include <cmath>

#include "galley/bake_views.h"

namespace galley::bvh_math {

using Vector3 = std::array<double, 3>;
using Corners = std::array<Vector3, 3>;

inline Vector3 ToDoubles(const Point& p) {
  return {p[0], p[1], p[2]};
}

inline Point ToFloats(const Vector3& p) {
  return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

inline Vector3 Minus(const Vector3& a, const Vector3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline double Dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Vector3 Cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// How far a box of these half sizes reaches along `axis`.
inline double ReachAlong(const Vector3& half, const Vector3& axis) {
  return half[0] * std::abs(axis[0]) + half[1] * std::abs(axis[1]) + half[2] * std::abs(axis[2]);
}

/// An instance's transform, and its inverse.
struct Placement {
  explicit Placement(const Matrix3x4& m)
      : rows{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, origin{m[3], m[7], m[11]} {
    const Corners columns = {Cross(rows[1], rows[2]), Cross(rows[2], rows[0]), Cross(rows[0], rows[1])};
    const double scale = 1 / Dot(rows[0], columns[0]);
    for (std::size_t i = 0; i < 9; ++i) inverse_rows[i / 3][i % 3] = columns[i % 3][i / 3] * scale;
    mirrors = scale < 0;
  }

  Vector3 ToLevel(const Vector3& p) const {
    return {Dot(rows[0], p) + origin[0], Dot(rows[1], p) + origin[1], Dot(rows[2], p) + origin[2]};
  }
  Vector3 DirectionToMesh(const Vector3& v) const {
    return {Dot(inverse_rows[0], v), Dot(inverse_rows[1], v), Dot(inverse_rows[2], v)};
  }
  Vector3 ToMesh(const Vector3& p) const { return DirectionToMesh(Minus(p, origin)); }

  Corners rows;
  Vector3 origin;
  Corners inverse_rows{};
  bool mirrors = false;
};

struct Line {
  Line(const Vector3& from, const Vector3& along)
      : origin(from), direction(along), inverse{1 / along[0], 1 / along[1], 1 / along[2]} {}

  /// Where it enters the box, or infinity.
  double Enters(const Bounds& box, double reach) const {
    double enters = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const double first = ((inverse[i] < 0 ? box.max[i] : box.min[i]) - origin[i]) * inverse[i];
      const double last = ((inverse[i] < 0 ? box.min[i] : box.max[i]) - origin[i]) * inverse[i];
      // A line in the plane of a side gives NaN, which changes neither.
      enters = first > enters ? first : enters;
      reach = last < reach ? last : reach;
    }
    return enters <= reach * (1 + 1e-12) ? enters : std::numeric_limits<double>::infinity();
  }

  /// Where it meets the triangle, which may be behind it; or NaN. Two triangles compute their shared edge
  /// alike.
  double Meets(const Corners& triangle) const {
    const Corners seen = {Minus(triangle[0], origin), Minus(triangle[1], origin), Minus(triangle[2], origin)};
    const Vector3 sides = {Dot(Cross(seen[1], seen[2]), direction), Dot(Cross(seen[2], seen[0]), direction),
                           Dot(Cross(seen[0], seen[1]), direction)};
    if (std::ranges::min(sides) < 0 && std::ranges::max(sides) > 0)
      return std::numeric_limits<double>::quiet_NaN();
    const Vector3 normal = Cross(Minus(triangle[1], triangle[0]), Minus(triangle[2], triangle[0]));
    return Dot(seen[0], normal) / Dot(direction, normal);
  }

  Vector3 origin;
  Vector3 direction;
  Vector3 inverse;
};

struct CentredBox {
  Vector3 centre;
  Vector3 half;

  bool Touches(const Bounds& box) const {
    bool touches = true;
    for (std::size_t i = 0; i < 3; ++i)
      touches = touches && box.min[i] <= centre[i] + half[i] && box.max[i] >= centre[i] - half[i];
    return touches;
  }

  /// Unless one of thirteen axes parts them.
  bool Touches(const Corners& triangle) const {
    const auto parts = [&](const Vector3& axis) {
      const auto [least, most] =
          std::minmax({Dot(Minus(triangle[0], centre), axis), Dot(Minus(triangle[1], centre), axis),
                       Dot(Minus(triangle[2], centre), axis)});
      return least > ReachAlong(half, axis) || most < -ReachAlong(half, axis);
    };
    const Corners edges = {Minus(triangle[1], triangle[0]), Minus(triangle[2], triangle[1]),
                           Minus(triangle[0], triangle[2])};
    for (const Vector3& side : {Vector3{1, 0, 0}, Vector3{0, 1, 0}, Vector3{0, 0, 1}}) {
      if (parts(side) ||
          std::ranges::any_of(edges, [&](const Vector3& edge) { return parts(Cross(side, edge)); }))
        return false;
    }
    return !parts(Cross(edges[0], edges[1]));
  }
};

}  // namespace galley::bvh_math
