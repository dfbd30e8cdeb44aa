#include "kinds/mesh/simplify/straying.h"

#include <mutex>

namespace galley::mesh {
namespace {

constexpr std::size_t kSamplesAtOnce = 1024;

/// The most points that are sampled of the full mesh. A spike between them is not missed, since an error is
/// never below what a collapse cost, and that includes how far the point was left from the mesh.
constexpr std::size_t kMostFullPoints = 65536;

/// The most triangles that are sampled of the full mesh, and of each generated level.
constexpr std::size_t kMostFullTriangles = 32768;
constexpr std::size_t kMostLevelTriangles = 4096;

/// Returns the highest of the squared distances that `measure` gives for the numbers below `count`, or
/// `enough` if that is more. `make_measure` is called for each run of them. What it returns takes a number
/// and the highest so far, and need not be exact below that.
double Highest(std::size_t count, double enough, const Threads& threads, const auto& make_measure) {
  std::vector<double> highest(count / kSamplesAtOnce + 1, enough);
  threads.ForRuns(count, kSamplesAtOnce, [&](std::size_t first, std::size_t end) {
    auto measure = make_measure();
    double so_far = enough;
    for (std::size_t i = first; i < end; ++i) so_far = std::max(so_far, measure(i, so_far));
    highest[first / kSamplesAtOnce] = so_far;
  });
  return std::ranges::max(highest);
}

/// Measures places that follow each other closely against a tree, trying the last one's triangle first.
class TreeProbe {
 public:
  explicit TreeProbe(const TriangleTree& tree) : tree_(tree), last_(tree.At(0)) {}

  double Squared(Vector place, double enough) {
    if (SquaredDistanceTo(last_, place, enough) <= enough) return enough;
    const TriangleTree::Found found = tree_.Nearest(place, enough);
    last_ = tree_.At(found.triangle.value_or(0));
    return found.squared_distance;
  }

 private:
  const TriangleTree& tree_;
  Triangle last_;
};

double SquaredOneWay(const JoinedSurfaces& from, const JoinedSurfaces& to, double enough,
                     const Threads& threads) {
  const TriangleTree tree(to.positions, to.indices);
  const std::size_t vertices = from.positions.size();
  return Highest(vertices + from.indices.size() / 3, enough, threads, [&] {
    return [&, probe = TreeProbe(tree)](std::size_t i, double so_far) mutable {
      return probe.Squared(i < vertices ? Widen(from.positions[i])
                                        : CentreOf(TriangleAt(from.positions, from.indices, i - vertices)),
                           so_far);
    };
  });
}

std::vector<std::uint32_t> LiveIndices(const WorkingMesh& mesh) {
  std::vector<std::uint32_t> indices;
  indices.reserve(3 * mesh.triangles.size());
  for (const WorkingTriangle& triangle : mesh.triangles) {
    for (std::size_t k = 0; k < 3 && triangle.IsLive(); ++k) indices.push_back(triangle.points[k]);
  }
  return indices;
}

/// Divides the triangles into at most `most` runs, and returns the largest of each. Large triangles are those
/// whose middles can lie far from the other mesh while their corners do not.
std::vector<std::uint32_t> LargestTriangles(std::span<const Float3> positions,
                                            std::span<const std::uint32_t> indices, std::size_t most) {
  const std::size_t count = indices.size() / 3;
  const std::size_t run = count / most + 1;
  std::vector<std::uint32_t> largest((count + run - 1) / run);
  for (std::size_t i = 0; i < largest.size(); ++i) {
    double best = -1;
    for (std::size_t each = i * run; each < std::min(count, (i + 1) * run); ++each) {
      const auto [a, b, c] = TriangleAt(positions, indices, each);
      const double size = Dot(b - a, b - a) + Dot(c - a, c - a) + Dot(c - b, c - b);
      if (size <= best) continue;
      best = size;
      largest[i] = static_cast<std::uint32_t>(each);
    }
  }
  return largest;
}

/// Walks over the mesh from `point` toward `place`. Returns true, and the triangle, if it comes within the
/// squared distance `enough`.
bool WalkToward(const WorkingMesh& mesh, std::uint32_t point, Vector place, double enough, Triangle& found) {
  // The limit keeps a point with very many triangles from taking quadratic time.
  int left = 128;
  double least = std::numeric_limits<double>::infinity();
  const WorkingTriangle* nearest = nullptr;
  const auto look_around = [&](std::uint32_t hub) {
    mesh.VisitTrianglesAt(hub, [&](const WorkingTriangle& triangle) {
      const double squared = SquaredDistanceTo(mesh.ShapeOf(triangle), place, least);
      if (squared < least) {
        least = squared;
        nearest = &triangle;
      }
      return least > enough && --left > 0;
    });
  };
  look_around(point);
  for (const WorkingTriangle* before = nullptr; nearest != before && least > enough && left > 0;) {
    before = nearest;
    for (const std::uint32_t corner : before->points) {
      if (corner != point && least > enough) look_around(corner);
    }
  }
  if (least > enough) return false;
  found = mesh.ShapeOf(*nearest);
  return true;
}

}  // namespace

double DistanceBetween(const JoinedSurfaces& a, const JoinedSurfaces& b, double at_least,
                       const Threads& threads) {
  return std::sqrt(SquaredOneWay(b, a, SquaredOneWay(a, b, at_least * at_least, threads), threads));
}

StrayGauge::StrayGauge(const WorkingMesh& mesh)
    : mesh_(mesh), full_indices_(LiveIndices(mesh)), full_tree_(mesh.positions, full_indices_) {
  const std::vector<std::uint32_t> sampled =
      LargestTriangles(mesh.positions, full_indices_, kMostFullTriangles);
  const auto stride = static_cast<std::uint32_t>(mesh.positions.size() / kMostFullPoints + 1);
  landmarks_.reserve(mesh.positions.size() / stride + 1 + sampled.size());
  for (std::uint32_t point = 0; point < mesh.positions.size(); point += stride) {
    if (mesh.points[point].first_corner != kNoIndex) landmarks_.push_back({mesh.positions[point], point});
  }
  for (const std::size_t triangle : sampled)
    landmarks_.push_back(
        {Narrow(CentreOf(TriangleAt(mesh.positions, full_indices_, triangle))), full_indices_[3 * triangle]});
}

double StrayGauge::SquaredFromFullMesh(std::span<const std::uint32_t> indices, double enough,
                                       const Threads& threads) {
  std::once_flag once;
  std::optional<TriangleTree> tree;
  const Triangle any = TriangleAt(mesh_.positions, indices, 0);
  return Highest(landmarks_.size(), enough, threads, [&] {
    return [&, last = any](std::size_t i, double so_far) mutable {
      Landmark& landmark = landmarks_[i];
      const Vector place = Widen(landmark.position);
      if (SquaredDistanceTo(last, place, so_far) <= so_far) return so_far;
      while (mesh_.successors[landmark.point] != landmark.point)
        landmark.point = mesh_.successors[landmark.point];
      if (WalkToward(mesh_, landmark.point, place, so_far, last)) return so_far;
      std::call_once(once, [&] { tree.emplace(mesh_.positions, indices); });
      const TriangleTree::Found found = tree->Nearest(place, so_far);
      landmark.point = indices[std::size_t{3} * found.triangle.value_or(0)];
      last = tree->At(found.triangle.value_or(0));
      return found.squared_distance;
    };
  });
}

double StrayGauge::SquaredFromLevel(std::span<const std::uint32_t> indices, double enough,
                                    const Threads& threads) const {
  const std::vector<std::uint32_t> sampled = LargestTriangles(mesh_.positions, indices, kMostLevelTriangles);
  return Highest(sampled.size(), enough, threads, [&] {
    return [&, probe = TreeProbe(full_tree_)](std::size_t i, double so_far) mutable {
      // The corners are on the full mesh, so a place that is near one of them needs no measuring.
      const Triangle triangle = TriangleAt(mesh_.positions, indices, sampled[i]);
      std::array<Vector, 2> longest{};
      for (std::size_t k = 0; k < 3; ++k) {
        const Vector half = (triangle[(k + 1) % 3] - triangle[k]) * 0.5;
        if (Dot(half, half) > Dot(longest[1], longest[1])) longest = {triangle[k], half};
      }
      if (Dot(longest[1], longest[1]) * 4 / 3 <= so_far) return so_far;
      so_far = std::max(so_far, probe.Squared(CentreOf(triangle), so_far));
      return std::max(so_far, probe.Squared(longest[0] + longest[1], so_far));
    };
  });
}

double StrayGauge::Measure(std::span<const std::uint32_t> live, double at_least, const Threads& threads) {
  std::vector<std::uint32_t> indices(3 * live.size());
  threads.ForItems(live.size(), [&](std::size_t i) {
    std::ranges::copy(mesh_.triangles[live[i]].points, &indices[3 * i]);
  });
  std::array<double, 2> squared{};
  threads.Both([&] { squared[0] = SquaredFromFullMesh(indices, at_least * at_least, threads); },
               [&] { squared[1] = SquaredFromLevel(indices, at_least * at_least, threads); });
  return std::sqrt(std::ranges::max(squared));
}

}  // namespace galley::mesh
