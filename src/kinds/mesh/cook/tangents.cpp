#include "kinds/mesh/cook/tangents.h"

#include <algorithm>

#include "kinds/mesh/cook/corner_fans.h"

namespace galley::mesh {
namespace {

struct TriangleMappings {
  std::vector<Float3> rising_u;
  std::vector<UvHandedness> handedness;
};

TriangleMappings MapTriangles(const Surface& surface, const std::vector<Float2>& uvs) {
  const std::size_t count = surface.indices.size() / 3;
  TriangleMappings mappings{std::vector<Float3>(count),
                            std::vector<UvHandedness>(count, UvHandedness::kNone)};
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t a = surface.indices[i * 3];
    const std::uint32_t b = surface.indices[i * 3 + 1];
    const std::uint32_t c = surface.indices[i * 3 + 2];
    const Vector ab = Widen(surface.positions[b]) - Widen(surface.positions[a]);
    const Vector ac = Widen(surface.positions[c]) - Widen(surface.positions[a]);
    // Normal maps are baked with V rising upward, and canonical V rises downward.
    const double ab_v = double{uvs[a][1]} - uvs[b][1];
    const double ac_v = double{uvs[a][1]} - uvs[c][1];
    const double area = (double{uvs[b][0]} - uvs[a][0]) * ac_v - (double{uvs[c][0]} - uvs[a][0]) * ab_v;
    if (area == 0 || ab == Vector{} || ac == Vector{} || ab == ac) continue;
    mappings.rising_u[i] = Narrow(Normalized(ab * ac_v - ac * ab_v) * (area > 0 ? 1 : -1));
    mappings.handedness[i] = area > 0 ? UvHandedness::kRight : UvHandedness::kLeft;
  }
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

void GenerateTangents(Surface& surface, const std::vector<Float2>& uvs) {
  const TriangleMappings mappings = MapTriangles(surface, uvs);
  const CornerFans fans = FindFans(surface, uvs, mappings.handedness);

  struct Fan {
    Vector sum;
    float sign = 1;
    std::optional<std::uint32_t> new_vertex;
  };
  std::vector<Fan> totals(fans.count);
  for (std::uint32_t corner = 0; corner < surface.indices.size(); ++corner) {
    const UvHandedness handedness = mappings.handedness[corner / 3];
    if (handedness == UvHandedness::kNone) continue;
    Fan& fan = totals[fans.of_corner[corner]];
    fan.sum = fan.sum + WeightedTangent(surface, corner, Widen(mappings.rising_u[corner / 3]));
    fan.sign = handedness == UvHandedness::kRight ? 1 : -1;
  }

  // A fan can span vertices that differ in another attribute. The weld that follows merges any spare copy.
  std::vector<std::uint32_t> sources;
  std::vector<Float4> tangents;
  for (std::size_t corner = 0; corner < surface.indices.size(); ++corner) {
    Fan& fan = totals[fans.of_corner[corner]];
    std::uint32_t& index = surface.indices[corner];
    if (!fan.new_vertex || sources[*fan.new_vertex] != index) {
      fan.new_vertex = static_cast<std::uint32_t>(sources.size());
      sources.push_back(index);
      tangents.push_back(Narrow(Normalized(fan.sum), fan.sign));
    }
    index = *fan.new_vertex;
  }
  surface.tangents.clear();
  GatherVertices(surface, sources);
  surface.tangents = std::move(tangents);
}

}  // namespace

void CompleteTangents(Surface& surface) {
  const auto is_zero = [](const Float4& tangent) { return Widen(tangent) == Vector{}; };
  const std::vector<Float2>& uvs = surface.uvs[surface.tangent_uv_set];
  if (!uvs.empty() && std::ranges::all_of(surface.tangents, is_zero)) GenerateTangents(surface, uvs);
  surface.tangents.resize(surface.positions.size(), {0, 0, 0, 1});
  for (std::size_t i = 0; i < surface.tangents.size(); ++i) {
    Float4& tangent = surface.tangents[i];
    if (is_zero(tangent)) tangent = Narrow(AnyPerpendicular(Widen(surface.normals[i])), tangent[3]);
  }
}

}  // namespace galley::mesh
