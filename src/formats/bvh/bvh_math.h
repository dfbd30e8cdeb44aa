// The tests that the BVH's queries make, in doubles, so that rounding cannot open a crack between triangles.
#pragma once

#include <algorithm>
#include <cmath>

#include "galley/bake_views.h"

namespace galley::bvh_math {

using Triple = std::array<double, 3>;
using Corners = std::array<Triple, 3>;

inline Triple Wide(const Point& p) {
  return {p[0], p[1], p[2]};
}

inline Point Thin(const Triple& p) {
  return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

inline Triple Minus(const Triple& a, const Triple& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline double Inner(const Triple& a, const Triple& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Triple Outer(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// How far a box of these half sizes reaches along `axis`.
inline double ReachAlong(const Triple& half, const Triple& axis) {
  return half[0] * std::abs(axis[0]) + half[1] * std::abs(axis[1]) + half[2] * std::abs(axis[2]);
}

/// An instance's transform, and its inverse.
struct Placement {
  explicit Placement(const Matrix3x4& m)
      : rows{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, origin{m[3], m[7], m[11]} {
    const Corners columns = {Outer(rows[1], rows[2]), Outer(rows[2], rows[0]), Outer(rows[0], rows[1])};
    const double scale = 1 / Inner(rows[0], columns[0]);
    for (std::size_t i = 0; i < 9; ++i) inverse_rows[i / 3][i % 3] = columns[i % 3][i / 3] * scale;
    mirrors = scale < 0;
  }

  Triple ToLevel(const Triple& p) const {
    return {Inner(rows[0], p) + origin[0], Inner(rows[1], p) + origin[1], Inner(rows[2], p) + origin[2]};
  }
  Triple DirectionToMesh(const Triple& v) const {
    return {Inner(inverse_rows[0], v), Inner(inverse_rows[1], v), Inner(inverse_rows[2], v)};
  }
  Triple ToMesh(const Triple& p) const { return DirectionToMesh(Minus(p, origin)); }

  Corners rows;
  Triple origin;
  Corners inverse_rows{};
  bool mirrors = false;
};

struct Line {
  Line(const Triple& from, const Triple& along)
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
    const Triple sides = {Inner(Outer(seen[1], seen[2]), direction),
                          Inner(Outer(seen[2], seen[0]), direction),
                          Inner(Outer(seen[0], seen[1]), direction)};
    if (std::ranges::min(sides) < 0 && std::ranges::max(sides) > 0)
      return std::numeric_limits<double>::quiet_NaN();
    const Triple normal = Outer(Minus(triangle[1], triangle[0]), Minus(triangle[2], triangle[0]));
    return Inner(seen[0], normal) / Inner(direction, normal);
  }

  Triple origin;
  Triple direction;
  Triple inverse;
};

struct CentredBox {
  Triple centre;
  Triple half;

  bool Touches(const Bounds& box) const {
    bool touches = true;
    for (std::size_t i = 0; i < 3; ++i)
      touches = touches && box.min[i] <= centre[i] + half[i] && box.max[i] >= centre[i] - half[i];
    return touches;
  }

  /// Unless one of thirteen axes parts them.
  bool Touches(const Corners& triangle) const {
    const auto parts = [&](const Triple& axis) {
      const auto [least, most] =
          std::minmax({Inner(Minus(triangle[0], centre), axis), Inner(Minus(triangle[1], centre), axis),
                       Inner(Minus(triangle[2], centre), axis)});
      return least > ReachAlong(half, axis) || most < -ReachAlong(half, axis);
    };
    const Corners edges = {Minus(triangle[1], triangle[0]), Minus(triangle[2], triangle[1]),
                           Minus(triangle[0], triangle[2])};
    for (const Triple& side : {Triple{1, 0, 0}, Triple{0, 1, 0}, Triple{0, 0, 1}}) {
      if (parts(side) ||
          std::ranges::any_of(edges, [&](const Triple& edge) { return parts(Outer(side, edge)); }))
        return false;
    }
    return !parts(Outer(edges[0], edges[1]));
  }
};

}  // namespace galley::bvh_math
