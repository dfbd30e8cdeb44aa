// A mesh in the form in which it is simplified.
//
// Its shape is made of *points*. All vertices that lie in one place, and move alike under skinning and
// morphing, are one point, whatever surfaces they belong to. A collapse moves a whole point onto a
// neighbour, so no crack can open along a seam or between two surfaces.
//
// Each corner of a triangle also names a vertex of the full mesh, which gives it its normal and tangent. That
// vertex in turn names the vertex that gives it its *paint*: its UVs and colour. The two are kept apart so
// that a hard edge can go without the texture sliding.
#pragma once

#include <vector>

#include "geometry/triangles.h"
#include "kinds/mesh/cook/grouping.h"
#include "kinds/mesh/cook/packed_surface.h"
#include "kinds/mesh/simplify/quadric.h"

namespace galley::mesh {

struct WorkingTriangle {
  std::array<std::uint32_t, 3> points{};
  std::array<std::uint32_t, 3> vertices{};

  /// For each corner, the next in the list of the corners at its point. Corner `k` of triangle `t` has the
  /// number `4 * t + k`.
  std::array<std::uint32_t, 3> next{};

  bool IsLive() const { return points[0] != kNoIndex; }
  void Remove() { points[0] = kNoIndex; }
  bool Has(std::uint32_t point) const {
    return points[0] == point || points[1] == point || points[2] == point;
  }
};

struct WorkingPoint {
  Quadric quadric;
  float drift = 0;  ///< An estimate of how far the points that this one has absorbed lie from the mesh.
  std::uint32_t first_corner = kNoIndex;  ///< The list may still hold corners of removed triangles.
  bool is_locked = false;
};

struct WorkingMesh {
  /// `mesh` gives the joints and morph targets. `surfaces` must have no unused vertices.
  WorkingMesh(std::span<const PackedSurface> surfaces, const CanonicalMesh& mesh, const VertexLayout& layout,
              const Threads& threads);

  /// All lengths here are metres times this power of two, which brings the mesh's size near to one.
  double scale = 1;

  /// These two keep their numbers and their order while the mesh is simplified. Triangles are sorted by
  /// surface.
  std::vector<WorkingTriangle> triangles;
  std::vector<WorkingPoint> points;

  // For each point.
  std::vector<Float3> positions;
  std::vector<Float3> motions;  ///< How far it moves in a trial pose. Empty if the mesh does not deform.
  std::vector<std::uint32_t> successors;  ///< The point that it collapsed onto, or itself.
  Groups vertices_at;                     ///< Those of the full mesh.

  // For each vertex. An attribute that the layout lacks is empty.
  std::vector<std::uint32_t> paints;
  std::vector<Float3> normals;
  std::array<std::vector<Float2>, 2> uvs;
  std::vector<Float4> colors;

  /// Each surface's first vertex and first triangle, and then their numbers.
  std::vector<std::uint32_t> first_vertices;
  std::vector<std::uint32_t> first_triangles;

  std::size_t SurfaceOf(std::uint32_t vertex) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(first_vertices, vertex) -
                                    first_vertices.begin()) -
           1;
  }

  /// Returns a vertex that the surface has at the point in the full mesh, or `kNoIndex`.
  std::uint32_t VertexAt(std::uint32_t point, std::size_t surface) const;

  Triangle ShapeOf(const WorkingTriangle& triangle) const {
    return TriangleAt(positions, triangle.points, 0);
  }

  /// Calls `visit` with each live triangle at the point, until it returns false.
  void VisitTrianglesAt(std::uint32_t point, const auto& visit) const {
    for (std::uint32_t corner = points[point].first_corner; corner != kNoIndex;) {
      const WorkingTriangle& triangle = triangles[corner / 4];
      if (triangle.IsLive() && !visit(triangle)) return;
      corner = triangle.next[corner % 4];
    }
  }
};

}  // namespace galley::mesh
