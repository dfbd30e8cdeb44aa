// Finds the triangle that is nearest to a point.
#pragma once

#include <optional>

#include "geometry/triangles.h"

namespace galley {

/// Returns the square of the distance from the origin to the line between two points.
inline double SquaredDistanceToEdge(Vector from, Vector to) {
  const Vector edge = to - from;
  const double along = -Dot(from, edge);
  if (along <= 0) return Dot(from, from);
  if (along >= Dot(edge, edge)) return Dot(to, to);
  const Vector gap = from + edge * (along / Dot(edge, edge));
  return Dot(gap, gap);
}

/// Returns the square of the distance from `point` to the triangle. Where that is more than `of_interest`,
/// it may return any number that is too.
inline double SquaredDistanceTo(const Triangle& triangle, Vector point,
                                double of_interest = std::numeric_limits<double>::infinity()) {
  const Vector a = triangle[0] - point;
  const Vector b = triangle[1] - point;
  const Vector c = triangle[2] - point;
  const Vector normal = Cross(b - a, c - a);
  const double scale = Dot(normal, normal);
  const double height = Dot(a, normal);
  if (height * height > of_interest * scale) return std::numeric_limits<double>::infinity();
  const double share_a = Dot(Cross(b, c), normal);
  const double share_b = Dot(Cross(c, a), normal);
  const double share_c = scale - share_a - share_b;
  if (std::min({share_a, share_b, share_c}) >= 0 && scale > 0) return height * height / scale;
  double least = share_a <= 0 ? SquaredDistanceToEdge(b, c) : std::numeric_limits<double>::infinity();
  if (share_b <= 0) least = std::min(least, SquaredDistanceToEdge(c, a));
  if (share_c <= 0) least = std::min(least, SquaredDistanceToEdge(a, b));
  return least;
}

inline Vector CentreOf(const Triangle& triangle) {
  return (triangle[0] + triangle[1] + triangle[2]) * (1.0 / 3);
}

/// A tree whose leaves are runs of neighbouring triangles. The runs are longer in a large mesh, so the tree
/// takes little more time to build than the triangles take to read.
class TriangleTree {
 public:
  struct Found {
    double squared_distance = std::numeric_limits<double>::infinity();
    std::optional<std::uint32_t> triangle;
  };

  /// The tree refers to `positions` and `indices`, which must outlive it.
  TriangleTree(std::span<const Float3> positions, std::span<const std::uint32_t> indices);

  Triangle At(std::uint32_t triangle) const { return TriangleAt(positions_, indices_, triangle); }

  /// Returns the nearest of the triangles that `accepts` is true of, or the first that it finds within the
  /// squared distance `enough`.
  Found Nearest(Vector point, double enough, const auto& accepts) const {
    Found best;
    runs_.Nearest(point, enough, [&](std::size_t run) {
      const std::span<const std::uint32_t> triangles = TrianglesOfRun(run);
      const auto measure = [&](std::size_t i) {
        if (!accepts(triangles[i])) return;
        const double squared = SquaredDistanceTo(At(triangles[i]), point, best.squared_distance);
        if (squared < best.squared_distance) best = {squared, triangles[i]};
      };
      // The triangle with the nearest box goes first, since it rules out most of the others by their boxes.
      std::array<double, kLongestRun> bounds;  // NOLINT(*-member-init): only those of the run are read.
      const std::size_t nearest = MeasureBoxes(triangles, point, bounds);
      if (bounds[nearest] < best.squared_distance) measure(nearest);
      for (std::size_t i = 0; i < triangles.size() && best.squared_distance > enough; ++i) {
        if (i != nearest && bounds[i] < best.squared_distance) measure(i);
      }
      return best.squared_distance;
    });
    return best;
  }

  Found Nearest(Vector point, double enough = 0) const {
    return Nearest(point, enough, [](std::uint32_t /*triangle*/) { return true; });
  }

 private:
  static constexpr std::size_t kLongestRun = 32;

  std::span<const std::uint32_t> TrianglesOfRun(std::size_t run) const {
    return std::span(order_).subspan(run * run_length_,
                                     std::min(run_length_, order_.size() - run * run_length_));
  }

  Box BoxOf(std::uint32_t triangle) const {
    Box box;
    for (const std::uint32_t index : indices_.subspan(std::size_t{3} * triangle, 3))
      box.Include(positions_[index]);
    return box;
  }

  /// Gives the squared distance from `point` to the box of each triangle, and returns the index of the least.
  std::size_t MeasureBoxes(std::span<const std::uint32_t> triangles, Vector point,
                           std::span<double> squares) const;

  std::span<const Float3> positions_;
  std::span<const std::uint32_t> indices_;
  std::size_t run_length_;
  std::vector<std::uint32_t> order_;
  BoxTree runs_;
};

}  // namespace galley
