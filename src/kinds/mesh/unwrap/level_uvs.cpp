#include "kinds/mesh/unwrap/level_uvs.h"

#include <numeric>

#include "geometry/triangle_tree.h"
#include "kinds/mesh/unwrap/lightmap_uvs.h"

namespace galley::mesh {
namespace {

/// An artist's set agrees with the full mesh's if nine in ten of its corners are within this of it, in UV.
constexpr double kAgreeingUvs = 0.02;

/// The triangles of the full mesh, with their charts.
class ChartedMesh {
 public:
  explicit ChartedMesh(const CanonicalMesh& mesh) {
    for (const Surface& surface : mesh.surfaces) {
      const auto base = static_cast<std::uint32_t>(positions_.size());
      const auto first_chart = static_cast<std::uint32_t>(charts_.size());
      for (const std::uint32_t chart : ChartsOfTriangles(surface)) charts_.push_back(first_chart + chart);
      for (const std::uint32_t index : surface.indices) indices_.push_back(base + index);
      positions_.insert(positions_.end(), surface.positions.begin(), surface.positions.end());
      uvs_.insert(uvs_.end(), surface.uvs[1].begin(), surface.uvs[1].end());
    }
    tree_.emplace(positions_, indices_);
  }

  /// Prefers a triangle that faces the same way, so that the back of a thin wall does not light its front.
  std::uint32_t TriangleUnder(const Triangle& triangle) const {
    const Vector normal = Normalized(NormalOf(triangle));
    const auto faces_alike = [&](std::uint32_t each) {
      return Dot(Normalized(NormalOf(tree_->At(each))), normal) > 0.5;
    };
    const Vector centre = CentreOf(triangle);
    const TriangleTree::Found nearest = tree_->Nearest(centre);
    const std::uint32_t fallback = nearest.triangle.value_or(0);
    if (normal == Vector{} || faces_alike(fallback)) return fallback;
    const TriangleTree::Found alike = tree_->Nearest(centre, 0, faces_alike);
    const double reach = std::sqrt(nearest.squared_distance) + Length(triangle[0] - centre);
    return alike.squared_distance <= reach * reach ? alike.triangle.value_or(fallback) : fallback;
  }

  /// Returns the UV of the place nearest to `place` in the chart that the triangle `seed` belongs to.
  Float2 UvNear(Vector place, std::uint32_t seed) const {
    const std::size_t triangle =
        tree_->Nearest(place, 0, [&](std::uint32_t each) { return charts_[each] == charts_[seed]; })
            .triangle.value_or(seed);
    const Vector shares = NearestShares(TriangleAt(positions_, indices_, triangle), place);
    const auto mixed = [&](std::size_t axis) {
      const auto at = [&](std::size_t k) { return uvs_[indices_[3 * triangle + k]][axis]; };
      return static_cast<float>(Dot(shares, {at(0), at(1), at(2)}));
    };
    return {mixed(0), mixed(1)};
  }

 private:
  std::vector<Float3> positions_;
  std::vector<Float2> uvs_;
  std::vector<std::uint32_t> indices_;
  std::vector<std::uint32_t> charts_;  ///< For each triangle.
  std::optional<TriangleTree> tree_;
};

/// Returns a UV for each corner.
std::vector<Float2> TransferredUvs(const Surface& surface, const ChartedMesh& full) {
  std::vector<Float2> uvs;
  uvs.reserve(surface.indices.size());
  for (std::size_t i = 0; i < surface.indices.size() / 3; ++i) {
    const Triangle triangle = TriangleAt(surface.positions, surface.indices, i);
    const std::uint32_t seed = full.TriangleUnder(triangle);
    for (const Vector& corner : triangle) uvs.push_back(full.UvNear(corner, seed));
  }
  return uvs;
}

bool AgreesWith(const Surface& surface, std::span<const Float2> of_corners) {
  std::size_t agreeing = 0;
  for (std::size_t corner = 0; corner < of_corners.size(); ++corner) {
    const Float2& own = surface.uvs[1][surface.indices[corner]];
    const double gap =
        std::max(std::abs(own[0] - of_corners[corner][0]), std::abs(own[1] - of_corners[corner][1]));
    agreeing += gap <= kAgreeingUvs ? 1 : 0;
  }
  return agreeing * 10 >= of_corners.size() * 9;
}

}  // namespace

bool TransferLightmapUvs(CanonicalMesh& mesh) {
  if (mesh.authored_levels.empty()) return false;
  const ChartedMesh full(mesh);
  bool has_replaced = false;
  for (AuthoredLevel& level : mesh.authored_levels) {
    for (Surface& surface : level.surfaces) {
      std::vector<Float2> uvs = TransferredUvs(surface, full);
      if (!surface.uvs[1].empty() && AgreesWith(surface, uvs)) continue;
      has_replaced = has_replaced || !surface.uvs[1].empty();
      // Each corner becomes a vertex, and the cook's weld merges those that are equal.
      std::vector<std::uint32_t> sources(surface.indices.size());
      std::iota(sources.begin(), sources.end(), 0U);
      std::swap(sources, surface.indices);
      SplitForCharts(surface, sources, std::move(uvs));
    }
  }
  return has_replaced;
}

}  // namespace galley::mesh
