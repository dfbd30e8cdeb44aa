#include "kinds/mesh/cook/tangents.h"

#include <algorithm>

#include "kinds/mesh/cook/corner_fans.h"
#include "kinds/mesh/cook/grouping.h"

namespace galley::mesh {
namespace {

struct TriangleMappings {
  std::vector<Float3> rising_u;
  std::vector<UvHandedness> handedness;
};

TriangleMappings MapTriangles(const Surface& surface, const std::vector<Float2>& uvs,
                              const Threads& threads) {
  const std::size_t count = surface.indices.size() / 3;
  TriangleMappings mappings{std::vector<Float3>(count),
                            std::vector<UvHandedness>(count, UvHandedness::kNone)};
  threads.ForItems(count, [&](std::size_t i) {
    const std::uint32_t a = surface.indices[i * 3];
    const std::uint32_t b = surface.indices[i * 3 + 1];
    const std::uint32_t c = surface.indices[i * 3 + 2];
    const Vector ab = Widen(surface.positions[b]) - Widen(surface.positions[a]);
    const Vector ac = Widen(surface.positions[c]) - Widen(surface.positions[a]);
    // Normal maps are baked with V rising upward, and canonical V rises downward.
    const double ab_v = double{uvs[a][1]} - uvs[b][1];
    const double ac_v = double{uvs[a][1]} - uvs[c][1];
    const double area = (double{uvs[b][0]} - uvs[a][0]) * ac_v - (double{uvs[c][0]} - uvs[a][0]) * ab_v;
    if (area == 0 || ab == Vector{} || ac == Vector{} || ab == ac) return;
    mappings.rising_u[i] = Narrow(Normalized(ab * ac_v - ac * ab_v) * (area > 0 ? 1 : -1));
    mappings.handedness[i] = area > 0 ? UvHandedness::kRight : UvHandedness::kLeft;
  });
  return mappings;
}

Vector WeightedTangent(const Surface& surface, std::uint32_t corner, Vector rising_u) {
  const std::uint32_t vertex = surface.indices[corner];
  const Vector normal = Widen(surface.normals[vertex]);
  const auto edge_to = [&](std::uint32_t other) {
    return AlongPlane(Widen(surface.positions[surface.indices[other]]) - Widen(surface.positions[vertex]),
                      normal);
  };
  return AlongPlane(rising_u, normal) *
         ArcCosine(Dot(edge_to(NextCorner(corner)), edge_to(PreviousCorner(corner))));
}

/// A corner whose vertex has already taken another fan's tangent.
struct SplitCorner {
  std::uint32_t corner = 0;
  Float4 tangent{};
};

/// Gives each of these corners a vertex of its own. The weld that follows merges any spare copy.
void SplitVertices(Surface& surface, const std::vector<std::vector<SplitCorner>>& runs) {
  std::vector<std::uint32_t> sources;
  std::vector<Float4> tangents = std::exchange(surface.tangents, {});
  for (const std::vector<SplitCorner>& run : runs) {
    for (const SplitCorner& split : run) {
      sources.push_back(
          std::exchange(surface.indices[split.corner], static_cast<std::uint32_t>(tangents.size())));
      tangents.push_back(split.tangent);
    }
  }
  ForEachAttribute(surface, [&](auto& values) {
    if (values.empty()) return;
    values.reserve(tangents.size());
    for (const std::uint32_t source : sources) values.push_back(values[source]);
  });
  surface.tangents = std::move(tangents);
}

void GenerateTangents(Surface& surface, const std::vector<Float2>& uvs, const Threads& threads) {
  constexpr std::size_t kPointsAtOnce = 8192;
  const std::vector<std::uint32_t> points = PointsOfCorners(surface, uvs, threads);
  TriangleMappings mappings;
  Groups corners_at;
  threads.Both([&] { corners_at = Groups(points, uvs.size()); },
               [&] { mappings = MapTriangles(surface, uvs, threads); });

  // A sign of zero marks a vertex that has no tangent yet. Each vertex is at one point, so one run writes it.
  surface.tangents.assign(uvs.size(), {});
  std::vector<std::vector<SplitCorner>> splits(uvs.size() / kPointsAtOnce + 1);
  threads.ForRuns(uvs.size(), kPointsAtOnce, [&](std::size_t first, std::size_t end) {
    struct Total {
      Vector sum;
      float sign = 1;
      Float4 tangent{};
    };
    FanFinder finder(points, mappings.handedness);
    std::vector<Total> totals;
    for (std::size_t point = first; point < end; ++point) {
      const std::span<const std::uint32_t> corners = corners_at.Of(point);
      const std::span<const std::uint32_t> fans = finder.Find(corners);
      totals.assign(corners.size(), {});
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const UvHandedness handedness = mappings.handedness[corners[i] / 3];
        if (handedness == UvHandedness::kNone) continue;
        Total& total = totals[fans[i]];
        total.sum =
            total.sum + WeightedTangent(surface, corners[i], Widen(mappings.rising_u[corners[i] / 3]));
        total.sign = handedness == UvHandedness::kRight ? 1 : -1;
      }
      for (std::size_t i = 0; i < corners.size(); ++i) {
        Total& total = totals[fans[i]];
        if (fans[i] == i) total.tangent = Narrow(Normalized(total.sum), total.sign);
        Float4& kept = surface.tangents[surface.indices[corners[i]]];
        if (kept[3] == 0) kept = total.tangent;
        if (kept != total.tangent) splits[first / kPointsAtOnce].push_back({corners[i], total.tangent});
      }
    }
  });
  SplitVertices(surface, splits);
}

}  // namespace

void CompleteTangents(Surface& surface, const Threads& threads) {
  const auto is_zero = [](const Float4& tangent) { return Widen(tangent) == Vector{}; };
  const std::vector<Float2>& uvs = surface.uvs[surface.tangent_uv_set];
  if (!uvs.empty() && std::ranges::all_of(surface.tangents, is_zero)) GenerateTangents(surface, uvs, threads);
  surface.tangents.resize(surface.positions.size(), {0, 0, 0, 1});
  threads.ForItems(surface.tangents.size(), [&](std::size_t i) {
    Float4& tangent = surface.tangents[i];
    if (is_zero(tangent)) tangent = Narrow(AnyPerpendicular(Widen(surface.normals[i])), tangent[3]);
  });
}

}  // namespace galley::mesh
