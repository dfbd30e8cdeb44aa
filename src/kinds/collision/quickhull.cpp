#include "kinds/collision/quickhull.h"

#include <cassert>

namespace galley::collision {
namespace {

GridPoint GridNormal(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
  const GridPoint u = {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
  const GridPoint v = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

Vector GridVector(const GridPoint& p) {
  return {static_cast<double>(p[0]), static_cast<double>(p[1]), static_cast<double>(p[2])};
}

}  // namespace

Quickhull::Quickhull(std::vector<GridPoint> points, Vector cell, std::array<std::uint32_t, 4> first)
    : points_(std::move(points)), cell_(cell), next_(points_.size()), face_from_(points_.size()) {
  faces_.reserve(192);
  auto [a, b, c, d] = first;
  AddFace({a, b, c}, {});
  const std::int64_t height = faces_.front().HeightOf(points_[d]);
  assert(height != 0 && "the first four points lie in a plane");
  if (height > 0) std::swap(b, c);
  faces_.clear();
  AddFace({a, b, c}, {1, 2, 3});
  AddFace({b, a, d}, {0, 3, 2});
  AddFace({c, b, d}, {0, 1, 3});
  AddFace({a, c, d}, {0, 2, 1});
  face_count_ = faces_.size();
  for (std::uint32_t point = 0; point < points_.size(); ++point) Assign(point, 0);
  Enqueue(0);
}

void Quickhull::Grow(std::size_t most_vertices, double tolerance) {
  // A closed surface of triangles has two more vertices than half its faces.
  while (!queue_.empty() && queue_.top().first > tolerance && face_count_ / 2 + 2 < most_vertices) {
    const std::uint32_t face = queue_.top().second;
    queue_.pop();
    if (!faces_[face].is_removed) AddFurthestOf(face);
  }
}

Hull Quickhull::ToHull(std::span<const Vector> positions) const {
  Hull hull;
  hull.faces.reserve(face_count_);
  hull.vertices.reserve(face_count_ / 2 + 2);
  std::vector<std::uint32_t> vertex_of(points_.size(), kNone);
  for (const Face& face : faces_) {
    if (face.is_removed) continue;
    std::array<std::uint32_t, 3>& corners = hull.faces.emplace_back(face.corners);
    for (std::uint32_t& corner : corners) {
      if (vertex_of[corner] == kNone) {
        vertex_of[corner] = static_cast<std::uint32_t>(hull.vertices.size());
        hull.vertices.push_back(positions[corner]);
      }
      corner = vertex_of[corner];
    }
    if (face.furthest == kNone) continue;
    const Triangle triangle = hull.Face(hull.faces.size() - 1);
    hull.missed =
        std::max(hull.missed, Dot(Normalized(NormalOf(triangle)), positions[face.furthest] - triangle[0]));
  }
  return hull;
}

void Quickhull::AddFace(std::array<std::uint32_t, 3> corners, std::array<std::uint32_t, 3> neighbours) {
  Face& face = faces_.emplace_back(Face{corners, neighbours});
  face.normal = GridNormal(points_[corners[0]], points_[corners[1]], points_[corners[2]]);
  face.offset = face.HeightOf(points_[corners[0]]);
  // A distance is the length in metres of the step to the face's plane that is shortest on the grid. The
  // shortest step in metres would be of no use for a thin hull, all of whose planes pass near every point.
  const Vector normal = GridVector(face.normal);
  face.metres_per_height = Length(Times(normal, cell_)) / Dot(normal, normal);
}

/// The point waits at whichever face from `first_face` on it is furthest above.
void Quickhull::Assign(std::uint32_t point, std::size_t first_face) {
  const GridPoint position = points_[point];
  Face* best = nullptr;
  double distance = 0;
  for (Face& face : std::span(faces_).subspan(first_face)) {
    const double above = static_cast<double>(face.HeightOf(position)) * face.metres_per_height;
    best = above > distance ? &face : best;
    distance = std::max(above, distance);
  }
  if (best == nullptr) return;
  next_[point] = best->waiting;
  best->waiting = point;
  // Of several points that are as far, the last in order of coordinates is a corner.
  if (distance < best->distance || (distance == best->distance && position <= points_[best->furthest]))
    return;
  best->distance = distance;
  best->furthest = point;
}

void Quickhull::Enqueue(std::size_t first_face) {
  for (std::size_t i = first_face; i < faces_.size(); ++i) {
    if (faces_[i].furthest != kNone) queue_.emplace(faces_[i].distance, static_cast<std::uint32_t>(i));
  }
}

void Quickhull::AddFurthestOf(std::uint32_t face) {
  const std::uint32_t apex = faces_[face].furthest;
  const std::size_t first_new = faces_.size();
  removed_.assign(1, face);
  faces_[face].is_removed = true;
  for (std::size_t visited = 0; visited < removed_.size(); ++visited) {
    const std::uint32_t inner = removed_[visited];
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const std::uint32_t outer = faces_[inner].neighbours[edge];
      if (faces_[outer].is_removed) continue;
      if (faces_[outer].HeightOf(points_[apex]) > 0) {
        faces_[outer].is_removed = true;
        removed_.push_back(outer);
        continue;
      }
      const std::uint32_t from = faces_[inner].corners[edge];
      const std::uint32_t to = faces_[inner].corners[(edge + 1) % 3];
      face_from_[from] = static_cast<std::uint32_t>(faces_.size());
      for (std::size_t i = 0; i < 3; ++i) {
        if (faces_[outer].corners[i] == to) faces_[outer].neighbours[i] = face_from_[from];
      }
      AddFace({from, to, apex}, {outer, kNone, kNone});
    }
  }
  for (std::size_t i = first_new; i < faces_.size(); ++i) {
    const std::uint32_t following = face_from_[faces_[i].corners[1]];
    assert(following >= first_new && "the rim is one closed loop");
    faces_[i].neighbours[1] = following;
    faces_[following].neighbours[2] = static_cast<std::uint32_t>(i);
  }
  face_count_ = face_count_ + (faces_.size() - first_new) - removed_.size();
  for (const std::uint32_t old : removed_) {
    for (std::uint32_t point = faces_[old].waiting; point != kNone;) {
      const std::uint32_t following = next_[point];
      Assign(point, first_new);
      point = following;
    }
  }
  Enqueue(first_new);
}

}  // namespace galley::collision
