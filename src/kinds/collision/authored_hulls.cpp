#include "kinds/collision/authored_hulls.h"

#include "kinds/collision/extent.h"

namespace galley::collision {
namespace {

constexpr double kConcaveShare = 0.05;

/// Some of a mesh's triangles, and their hull.
struct Solid {
  std::vector<Vector> corners;  ///< Three for each triangle.
  SurfaceAreas areas;
  Hull hull;
};

std::vector<Solid> SolidsOf(const TriangleMesh& mesh, const Islands& islands) {
  std::vector<Solid> solids(islands.count);
  for (std::size_t i = 0; i < mesh.TriangleCount(); ++i) {
    Solid& solid = solids[islands.of_triangle[i]];
    const Triangle triangle = mesh.At(i);
    solid.corners.insert(solid.corners.end(), triangle.begin(), triangle.end());
    solid.areas[mesh.surfaces[i]] += AreaOf(triangle);
  }
  for (Solid& solid : solids) solid.hull = TidyHull(solid.corners, kMostHullVertices);
  std::erase_if(solids, [](const Solid& solid) { return solid.hull.faces.empty(); });
  return solids;
}

bool Holds(const Hull& hull, std::span<const Vector> points, double tolerance) {
  for (std::size_t i = 0; i < hull.faces.size(); ++i) {
    const Vector normal = Normalized(NormalOf(hull.Face(i)));
    if (Extent::Of(points, normal).high > Dot(normal, hull.Face(i)[0]) + tolerance) return false;
  }
  return true;
}

/// Drops each flat island that lies on a solid, such as the face where two boxes meet. Returns false if one
/// lies on none: the islands are then loose faces, and not the artist's solids.
bool DropSharedFaces(std::vector<Solid>& solids, double tolerance) {
  const auto is_flat = [](const Solid& solid) { return solid.hull.was_flat; };
  for (const Solid& face : solids) {
    const auto has_face = [&](const Solid& solid) {
      return !is_flat(solid) && Holds(solid.hull, face.corners, tolerance);
    };
    if (is_flat(face) && std::ranges::none_of(solids, has_face)) return false;
  }
  std::erase_if(solids, is_flat);
  return true;
}

/// A triangle is in a hollow if the hull reaches far both in front of it and behind it.
bool IsConcave(const Solid& solid) {
  const double deep = kConcaveShare * Scale::Of(solid.hull.vertices).size + solid.hull.missed;
  std::vector<Vector> normals(solid.hull.faces.size());
  for (std::size_t i = 0; i < normals.size(); ++i) normals[i] = Normalized(NormalOf(solid.hull.Face(i)));
  for (std::size_t first = 0; first < solid.corners.size(); first += 3) {
    const Triangle triangle = {solid.corners[first], solid.corners[first + 1], solid.corners[first + 2]};
    const Vector middle = MeanOf(triangle);
    const Vector reach = Normalized(NormalOf(triangle)) * deep;
    bool is_inside = true;
    for (std::size_t i = 0; is_inside && i < normals.size(); ++i)
      is_inside = std::abs(Dot(normals[i], reach)) <=
                  Dot(normals[i], solid.hull.vertices[solid.hull.faces[i][0]] - middle);
    if (is_inside) return true;
  }
  return false;
}

}  // namespace

AuthoredHulls HullsOfSolids(const TriangleMesh& mesh) {
  const double tolerance = Scale::Of(mesh.Points()).thickness;
  std::vector<Solid> solids = SolidsOf(mesh, Islands::Of(mesh, Joined::kByEdge));
  if (!DropSharedFaces(solids, tolerance)) solids = SolidsOf(mesh, Islands::Of(mesh, Joined::kByVertex));
  // Faces that were never joined up are one solid. Where there is a solid besides, they are plates.
  if (solids.size() > 1 &&
      std::ranges::all_of(solids, [](const Solid& solid) { return solid.hull.was_flat; }))
    solids = SolidsOf(mesh, {std::vector<std::uint32_t>(mesh.TriangleCount()), 1});

  AuthoredHulls authored;
  authored.hulls.reserve(solids.size());
  for (Solid& solid : solids) {
    authored.is_concave = authored.is_concave || IsConcave(solid);
    authored.hulls.push_back({std::move(solid.hull), LargestSurface(solid.areas)});
  }
  return authored;
}

}  // namespace galley::collision
