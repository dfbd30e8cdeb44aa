// Triangles that share their vertices, and what can be learnt from that.
#pragma once

#include <map>

#include "geometry/triangles.h"

namespace galley::collision {

struct TriangleMesh {
  std::vector<Float3> positions;
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> surfaces;  ///< One for each triangle.

  std::size_t TriangleCount() const { return indices.size() / 3; }
  Triangle At(std::size_t triangle) const { return TriangleAt(positions, indices, triangle); }

  std::vector<Vector> Points() const;

  /// Turns each triangle over.
  void Reverse();

  /// Keeps the first of the vertices that are at one position.
  void Weld();

  /// Removes from a welded mesh the triangles that have no area or repeat an earlier one, and then the
  /// vertices that no triangle uses.
  void RemoveUseless();
};

/// Says when two triangles belong to one island.
enum class Joined : std::uint8_t {
  kByVertex,
  kByEdge,  ///< By an edge that no third triangle has. So two solids that only touch are two islands.
};

/// The connected parts of a welded mesh, numbered in the order of their first triangles.
struct Islands {
  std::vector<std::uint32_t> of_triangle;
  std::uint32_t count = 0;

  static Islands Of(const TriangleMesh& mesh, Joined joined);
};

inline double AreaOf(const Triangle& triangle) {
  return Length(NormalOf(triangle)) / 2;
}

/// The area of each surface that some triangles have.
using SurfaceAreas = std::map<std::uint32_t, double>;

/// There must be a surface. Of several that are as large, it returns the first.
inline std::uint32_t LargestSurface(const SurfaceAreas& areas) {
  return std::ranges::max_element(areas, {}, &SurfaceAreas::value_type::second)->first;
}

}  // namespace galley::collision
