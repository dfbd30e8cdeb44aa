// Cuts one polygon into triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/vectors.h"

namespace galley::mesh {

/// Appends three indices into `positions` for each triangle, in the winding of the polygon's outline.
///
/// `positions` holds the outline and then each hole, and `hole_starts` says where each hole begins. A hole
/// may wind either way. The polygon may be concave, need not be flat, and may touch itself, as one does whose
/// exporter has joined a hole to the outline. One that crosses itself is still covered, with overlaps.
void Triangulate(std::span<const Float3> positions, std::span<const std::uint32_t> hole_starts,
                 std::vector<std::uint32_t>& triangles);

/// Returns the corner, 0 or 1, from which a quad's diagonal runs. It is 0 unless that diagonal lies outside.
inline unsigned DiagonalOfQuad(const Float3& a, const Float3& b, const Float3& c, const Float3& d) {
  // A diagonal lies inside if the triangles on its two sides face the same way.
  const auto lies_inside = [](Vector from, Vector right, Vector to, Vector left) {
    return Dot(Cross(right - from, to - from), Cross(to - from, left - from)) > 0;
  };
  return !lies_inside(Widen(a), Widen(b), Widen(c), Widen(d)) &&
                 lies_inside(Widen(b), Widen(c), Widen(d), Widen(a))
             ? 1
             : 0;
}

/// Returns the direction that a polygon faces, with a length of twice its area.
Vector PolygonNormal(std::span<const Float3> outline);

}  // namespace galley::mesh
