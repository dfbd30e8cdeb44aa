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

/// Which diagonal a program cuts a quad along, if both lie inside it. That decides the shape of one that is
/// not flat.
enum class QuadCut : std::uint8_t { kFromFirstCorner, kShorter };

/// Returns the corner, 0 or 1, from which a quad's diagonal runs.
inline unsigned DiagonalOfQuad(const std::array<Vector, 4>& quad, QuadCut cut) {
  // A diagonal lies inside if the triangles on its two sides face the same way.
  const auto lies_inside = [&](unsigned from) {
    const Vector diagonal = quad[from + 2] - quad[from];
    return Dot(Cross(quad[from + 1] - quad[from], diagonal),
               Cross(diagonal, quad[(from + 3) % 4] - quad[from])) > 0;
  };
  const auto square = [&](unsigned from) {
    return Dot(quad[from + 2] - quad[from], quad[from + 2] - quad[from]);
  };
  // The margin keeps rounding from deciding how a rectangle is cut.
  const unsigned preferred = cut == QuadCut::kShorter && square(1) < square(0) * 0.9999 ? 1 : 0;
  return lies_inside(preferred) || !lies_inside(1 - preferred) ? preferred : 1 - preferred;
}

/// Returns the direction that a polygon faces, with a length of twice its area.
Vector PolygonNormal(std::span<const Float3> outline);

}  // namespace galley::mesh
