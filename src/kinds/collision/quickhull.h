// The Quickhull algorithm of Barber, Dobkin and Huhdanpaa, on a grid of integers.
#pragma once

#include <queue>

#include "kinds/collision/convex_hull.h"

namespace galley::collision {

/// Each coordinate is from 0 to kGridSize, so that the volume that four points span fits in 64 bits.
using GridPoint = std::array<std::int64_t, 3>;
inline constexpr double kGridSize = 1 << 20;

/// Every point that is outside the hull so far waits at one face that it is above. A step takes the furthest
/// point, removes the faces that it is above, and joins it to the rim of the hole. The points of the removed
/// faces then move to the new ones, or turn out to be inside.
class Quickhull {
 public:
  /// `cell` is the size of the grid's cells in metres. `first` are four points that do not lie in a plane.
  Quickhull(std::vector<GridPoint> points, Vector cell, std::array<std::uint32_t, 4> first);

  /// See `ConvexHull`.
  void Grow(std::size_t most_vertices, double tolerance);

  /// `positions` has the position of each point of the grid.
  Hull ToHull(std::span<const Vector> positions) const;

 private:
  static constexpr std::uint32_t kNone = 0xffffffff;

  struct Face {
    std::array<std::uint32_t, 3> corners{};
    std::array<std::uint32_t, 3> neighbours{};  ///< Number `i` is across the edge that starts at corner `i`.
    GridPoint normal{};
    std::int64_t offset = 0;
    double metres_per_height = 0;
    std::uint32_t waiting = kNone;  ///< The first of a list of points, which `next_` links.
    std::uint32_t furthest = kNone;
    double distance = 0;  ///< That of `furthest`.
    bool is_removed = false;

    /// Positive for a point above the face.
    std::int64_t HeightOf(const GridPoint& p) const {
      return normal[0] * p[0] + normal[1] * p[1] + normal[2] * p[2] - offset;
    }
  };

  void AddFace(std::array<std::uint32_t, 3> corners, std::array<std::uint32_t, 3> neighbours);
  void Assign(std::uint32_t point, std::size_t first_face);
  void Enqueue(std::size_t first_face);
  void AddFurthestOf(std::uint32_t face);

  std::vector<GridPoint> points_;
  Vector cell_;
  std::vector<Face> faces_;
  std::size_t face_count_ = 0;  ///< Those that are not removed.
  std::vector<std::uint32_t> next_;
  std::priority_queue<std::pair<double, std::uint32_t>> queue_;  ///< Faces, by their `distance`.

  // Only within a step: the faces that it removes, and the new face whose rim edge starts at each point.
  std::vector<std::uint32_t> removed_;
  std::vector<std::uint32_t> face_from_;
};

}  // namespace galley::collision
