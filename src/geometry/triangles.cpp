#include "geometry/triangles.h"

namespace galley {

Vector NearestShares(const Triangle& triangle, Vector point) {
  const Vector normal = NormalOf(triangle);
  const Triangle seen = {triangle[0] - point, triangle[1] - point, triangle[2] - point};
  const Vector areas{Dot(Cross(seen[1], seen[2]), normal), Dot(Cross(seen[2], seen[0]), normal),
                     Dot(Cross(seen[0], seen[1]), normal)};
  const double sum = areas.x + areas.y + areas.z;
  if (areas.x >= 0 && areas.y >= 0 && areas.z >= 0 && sum > 0) return areas * (1 / sum);

  std::array<double, 3> shares{1, 0, 0};
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t from = 0; from < 3; ++from) {
    const Vector edge = seen[(from + 1) % 3] - seen[from];
    const double along =
        Dot(edge, edge) > 0 ? std::clamp(-Dot(seen[from], edge) / Dot(edge, edge), 0.0, 1.0) : 0;
    const Vector gap = seen[from] + edge * along;
    if (Dot(gap, gap) >= least) continue;
    least = Dot(gap, gap);
    shares = {};
    shares[from] = 1 - along;
    shares[(from + 1) % 3] = along;
  }
  return Widen(shares);
}

BoxTree TreeOfTriangles(std::span<const Float3> positions, std::span<const std::uint32_t> indices) {
  std::vector<Box> boxes(indices.size() / 3);
  for (std::size_t i = 0; i < indices.size(); ++i) boxes[i / 3].Include(positions[indices[i]]);
  return BoxTree::Build(boxes);
}

}  // namespace galley
