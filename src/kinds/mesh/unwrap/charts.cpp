#include "kinds/mesh/unwrap/charts.h"

#include <meshoptimizer.h>

#include <numeric>
#include <queue>

#include "geometry/triangles.h"
#include "kinds/mesh/cook/corner_fans.h"

namespace galley::mesh {
namespace {

/// Of the widest angle between a chart and a triangle in it. A bevel of 45 degrees joins a face beside it.
constexpr double kLeastChartCosine = 0.6;

/// Each edge as its two points, and its triangle, sorted.
using EdgeList = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

std::uint64_t EdgeKey(std::uint32_t from, std::uint32_t to) {
  return std::uint64_t{from} << 32U | to;
}

/// Whether all of `other` lies beyond one edge of `triangle`, or nearly so.
bool IsPartedByAnEdge(const Triangle& triangle, const Triangle& other, double slack) {
  const double area = NormalOf(triangle).z;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vector edge = (triangle[(i + 1) % 3] - triangle[i]) * (area < 0 ? -1 : 1);
    const double least = slack * Length(edge);
    if (std::abs(area) <= least ||
        std::ranges::all_of(other, [&](Vector point) { return Cross(edge, point - triangle[i]).z <= least; }))
      return true;
  }
  return false;
}

void Measure(Chart& chart, const Surface& surface) {
  std::array<double, 2> high = {-HUGE_VAL, -HUGE_VAL};
  std::array<double, 2> low = {HUGE_VAL, HUGE_VAL};
  for (const std::uint32_t triangle : chart.triangles) {
    for (const Vector corner : TriangleAt(surface.positions, surface.indices, triangle)) {
      low = {std::min(low[0], Dot(corner, chart.across)), std::min(low[1], Dot(corner, chart.down))};
      high = {std::max(high[0], Dot(corner, chart.across)), std::max(high[1], Dot(corner, chart.down))};
    }
  }
  chart.low = low;
  chart.size = {high[0] - low[0], high[1] - low[1]};
}

/// Turned to whichever edge of its first few triangles gives the least rectangle.
Chart LayFlat(std::vector<std::uint32_t> triangles, Vector normal, const Surface& surface) {
  constexpr std::size_t kEdgesTried = 9;
  Chart chart{std::move(triangles)};
  const auto turn_to = [&](Vector across) {
    chart.across = across;
    chart.down = Cross(across, normal);
    Measure(chart, surface);
    return chart.size[0] * chart.size[1];
  };
  Vector best = AnyPerpendicular(normal);
  double least = turn_to(best);
  for (std::size_t edge = 0; edge < std::min(kEdgesTried, 3 * chart.triangles.size()); ++edge) {
    const Triangle triangle = TriangleAt(surface.positions, surface.indices, chart.triangles[edge / 3]);
    const Vector across = AlongPlane(triangle[(edge + 1) % 3] - triangle[edge % 3], normal);
    if (across == Vector{}) continue;
    if (const double area = turn_to(across); area < least) std::tie(least, best) = std::pair(area, across);
  }
  turn_to(best);
  if (chart.size[1] > chart.size[0]) turn_to(chart.down);
  return chart;
}

bool WindsOverItself(const Chart& chart, const Surface& surface) {
  std::vector<Float3> corners;
  for (std::size_t i = 0; chart.triangles.size() > 1 && i < 3 * chart.triangles.size(); ++i) {
    const auto [u, v] = chart.PlaceOf(surface.positions[surface.indices[3 * chart.triangles[i / 3] + i % 3]]);
    corners.push_back(chart.size[0] > 0 ? Narrow(Vector{u, v} * (1 / chart.size[0])) : Float3{});
  }
  return AnyOverlap(corners);
}

class ChartCutter {
 public:
  explicit ChartCutter(const Surface& surface)
      : surface_(surface),
        points_(surface.positions.size()),
        edges_(surface.indices.size()),
        normals_(surface.indices.size() / 3),
        is_taken_(normals_.size()) {
    meshopt_generateVertexRemap(points_.data(), nullptr, points_.size(), surface.positions.data(),
                                points_.size(), sizeof(Float3));
    for (std::uint32_t corner = 0; corner < edges_.size(); ++corner)
      edges_[corner] = {EdgeKey(PointAt(corner), PointAt(NextCorner(corner))), corner / 3};
    std::ranges::sort(edges_);
    for (std::size_t i = 0; i < normals_.size(); ++i)
      normals_[i] = NormalOf(TriangleAt(surface.positions, surface.indices, i));
  }

  std::vector<Chart> Cut() {
    std::vector<std::uint32_t> seeds(normals_.size());
    std::iota(seeds.begin(), seeds.end(), 0);
    std::ranges::stable_sort(seeds, std::greater(),
                             [&](std::uint32_t i) { return Dot(normals_[i], normals_[i]); });
    std::vector<Chart> charts;
    for (const std::uint32_t seed : seeds) {
      if (is_taken_[seed]) continue;
      const Vector normal = normals_[seed] == Vector{} ? Vector{0, 1, 0} : Normalized(normals_[seed]);
      std::vector<std::uint32_t> grown = Grow(seed, normal);
      // A ramp keeps the part nearest its seed, and later seeds take the rest.
      Chart chart = LayFlat(grown, normal, surface_);
      while (WindsOverItself(chart, surface_)) {
        for (const std::size_t kept = grown.size() / 2; grown.size() > kept; grown.pop_back())
          is_taken_[grown.back()] = false;
        chart = LayFlat(grown, normal, surface_);
      }
      charts.push_back(std::move(chart));
    }
    return charts;
  }

 private:
  std::uint32_t PointAt(std::uint32_t corner) const { return points_[surface_.indices[corner]]; }

  Vector MiddleOf(std::uint32_t triangle) const {
    const Triangle corners = TriangleAt(surface_.positions, surface_.indices, triangle);
    return (corners[0] + corners[1] + corners[2]) * (1.0 / 3);
  }

  /// Takes the triangles that join `seed` and face its way, nearest first along the surface.
  std::vector<std::uint32_t> Grow(std::uint32_t seed, Vector normal) {
    using Reached = std::pair<double, std::uint32_t>;
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier;
    frontier.emplace(0, seed);
    is_taken_[seed] = true;
    std::vector<std::uint32_t> grown;
    while (!frontier.empty()) {
      const auto [distance, triangle] = frontier.top();
      frontier.pop();
      grown.push_back(triangle);
      for (std::uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
        const std::uint64_t twin = EdgeKey(PointAt(NextCorner(corner)), PointAt(corner));
        for (auto edge = std::ranges::lower_bound(edges_, std::pair(twin, 0U));
             edge != edges_.end() && edge->first == twin; ++edge) {
          const std::uint32_t other = edge->second;
          if (is_taken_[other] || Dot(normals_[other], normal) < kLeastChartCosine * Length(normals_[other]))
            continue;
          is_taken_[other] = true;
          frontier.emplace(distance + Length(MiddleOf(other) - MiddleOf(triangle)), other);
        }
      }
    }
    return grown;
  }

  const Surface& surface_;
  std::vector<std::uint32_t> points_;  ///< For each vertex: the same for those in one place.
  EdgeList edges_;
  std::vector<Vector> normals_;
  std::vector<bool> is_taken_;
};

}  // namespace

bool AnyOverlap(std::span<const Float3> corners) {
  // Of the unit square: a twentieth of a texel at 4096.
  constexpr double kSlack = 1e-5;
  std::vector<std::uint32_t> indices(corners.size());
  std::iota(indices.begin(), indices.end(), 0);
  const BoxTree tree = TreeOfTriangles(corners, indices);
  bool overlaps = false;
  for (std::uint32_t first = 0; first < corners.size() / 3 && !overlaps; ++first) {
    const Triangle triangle = TriangleAt(corners, indices, first);
    Box box;
    for (const Float3& corner : corners.subspan(std::size_t{3} * first, 3)) box.Include(corner);
    tree.Search([&](const Box& node) { return !overlaps && node.Touches(box); },
                [&](std::uint32_t second) {
                  if (second <= first) return;
                  const Triangle other = TriangleAt(corners, indices, second);
                  overlaps = overlaps || !(IsPartedByAnEdge(triangle, other, kSlack) ||
                                           IsPartedByAnEdge(other, triangle, kSlack));
                });
  }
  return overlaps;
}

std::vector<Chart> CutIntoCharts(const Surface& surface) {
  return ChartCutter(surface).Cut();
}

}  // namespace galley::mesh
