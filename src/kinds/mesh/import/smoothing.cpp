#include "kinds/mesh/import/smoothing.h"

#include <numeric>

#include "base/disjoint_sets.h"
#include "base/try.h"
#include "kinds/mesh/import/triangulate.h"

namespace galley::mesh {
namespace {

/// An edge of one face, filed under the lower of its two points.
struct FiledEdge {
  std::uint32_t higher_point = 0;
  FaceEdge edge;
  std::uint32_t end_corner = 0;
};

/// Returns every face's edges, sorted by their lower point and then by their higher. `ends` says, for each
/// point of the range, where the edges that are filed under it end.
std::vector<FiledEdge> FileEdges(const PolygonMesh& mesh, PointRange points,
                                 std::vector<std::uint32_t>& ends) {
  const auto for_each_edge = [&](const auto& visit) {
    for (std::uint32_t face = 0; face < mesh.face_ends.size(); ++face) {
      const auto first = static_cast<std::uint32_t>(mesh.FaceStart(face));
      for (std::uint32_t corner = first; corner < mesh.face_ends[face]; ++corner) {
        const std::uint32_t next = corner + 1 == mesh.face_ends[face] ? first : corner + 1;
        const auto [lower, higher] = std::minmax(mesh.corners[corner], mesh.corners[next]);
        visit(ends[lower - points.first], FiledEdge{higher, {face, corner}, next});
      }
    }
  };
  ends.assign(points.end - points.first, 0);
  for_each_edge([](std::uint32_t& count, const FiledEdge&) { ++count; });
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  std::vector<FiledEdge> edges(mesh.corners.size());
  for_each_edge([&](std::uint32_t& end, const FiledEdge& edge) { edges[end++] = edge; });
  auto first = edges.begin();
  for (const std::uint32_t end : ends) {
    std::sort(first, edges.begin() + end, [](const FiledEdge& a, const FiledEdge& b) {
      return std::pair(a.higher_point, a.edge.corner) < std::pair(b.higher_point, b.edge.corner);
    });
    first = edges.begin() + end;
  }
  return edges;
}

/// Returns the sets of corners that share a normal.
DisjointSets JoinCorners(const PolygonMesh& mesh, PointRange points,
                         const std::function<bool(FaceEdge, FaceEdge)>& is_smooth) {
  // A sound edge has two faces. This bounds the work on one that has thousands.
  constexpr std::size_t kMostFacesOfAnEdge = 8;
  std::vector<std::uint32_t> ends;
  const std::vector<FiledEdge> edges = FileEdges(mesh, points, ends);
  DisjointSets sets(mesh.corners.size());
  std::size_t at = 0;
  for (const std::size_t end : ends) {
    for (; at < end; ++at) {
      const FiledEdge& a = edges[at];
      for (std::size_t other = at + 1; other < std::min(end, at + kMostFacesOfAnEdge); ++other) {
        const FiledEdge& b = edges[other];
        if (b.higher_point != a.higher_point) break;
        // Two faces that run along the edge the same way face opposite sides, and their normals would cancel.
        if (mesh.corners[a.edge.corner] != mesh.corners[b.end_corner] || !is_smooth(a.edge, b.edge)) continue;
        sets.Join(a.edge.corner, b.end_corner);
        sets.Join(a.end_corner, b.edge.corner);
      }
    }
  }
  return sets;
}

}  // namespace

Result<std::vector<Float3>> SmoothNormals(const PolygonMesh& mesh,
                                          const std::function<bool(FaceEdge, FaceEdge)>& is_smooth) {
  GALLEY_ASSIGN(const PointRange points, CheckCorners(mesh));
  DisjointSets sets = JoinCorners(mesh, points, is_smooth);

  // Each set's sum is kept at the corner that stands for the set.
  std::vector<Float3> normals(mesh.corners.size());
  std::vector<Float3> outline;
  for (std::size_t face = 0; face < mesh.face_ends.size(); ++face) {
    const std::size_t first = mesh.FaceStart(face);
    outline.clear();
    for (std::size_t corner = first; corner < mesh.face_ends[face]; ++corner)
      outline.push_back(mesh.points[mesh.corners[corner]]);
    const Vector normal = Normalized(PolygonNormal(outline));
    const auto side = [&](std::size_t from) {
      return Normalized(Widen(outline[from + 1 == outline.size() ? 0 : from + 1]) - Widen(outline[from]));
    };
    Vector way_in = outline.empty() ? Vector() : side(outline.size() - 1);
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vector way_out = side(i);
      // The small term keeps a needle's tip from having no direction.
      const double angle = ArcCosine(-Dot(way_in, way_out)) + 1e-6;
      Float3& sum = normals[sets.Find(static_cast<std::uint32_t>(first + i))];
      sum = Narrow(Widen(sum) + normal * angle);
      way_in = way_out;
    }
  }
  for (Float3& normal : normals) normal = Narrow(Normalized(Widen(normal)));
  for (std::uint32_t corner = 0; corner < normals.size(); ++corner)
    normals[corner] = normals[sets.Find(corner)];
  return normals;
}

}  // namespace galley::mesh
