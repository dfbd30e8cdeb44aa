#include "kinds/mesh/import/bake.h"

#include <algorithm>

#include "base/try.h"

namespace galley::mesh {
namespace {

void DropCollapsedTriangles(std::vector<std::uint32_t>& indices) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i + 3 <= indices.size(); i += 3) {
    const std::array corners = {indices[i], indices[i + 1], indices[i + 2]};
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    for (const std::uint32_t corner : corners) indices[kept++] = corner;
  }
  indices.resize(kept);
}

std::vector<std::uint32_t> RenumberByTable(std::vector<std::uint32_t>& indices, std::uint32_t lowest,
                                           std::size_t span) {
  std::vector<std::uint32_t> used;
  std::vector<std::uint32_t> table(span);
  for (const std::uint32_t index : indices) table[index - lowest] = 1;
  for (std::size_t i = 0; i < span; ++i) {
    if (table[i] == 0) continue;
    table[i] = static_cast<std::uint32_t>(used.size());
    used.push_back(lowest + static_cast<std::uint32_t>(i));
  }
  for (std::uint32_t& index : indices) index = table[index - lowest];
  return used;
}

std::vector<std::uint32_t> RenumberBySorting(std::vector<std::uint32_t>& indices) {
  std::vector<std::uint32_t> used = indices;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::uint32_t& index : indices) {
    index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
  }
  return used;
}

struct VertexTransform {
  explicit VertexTransform(const Affine& transform)
      : points(transform), normals(transform.ForNormals()), mirrors(transform.Mirrors()) {}

  Affine points;
  Affine normals;
  bool mirrors;
};

Status Bake(Surface& surface, const auto& transform_of) {
  std::size_t mirrored = 0;
  for (std::size_t i = 0; i < surface.positions.size(); ++i) {
    const VertexTransform& transform = transform_of(i);
    const Vector position = transform.points.Point(Widen(surface.positions[i]));
    if (!FitsFloat(position)) {
      return Invalid("a vertex position is NaN or infinite",
                     "find and delete the broken vertices, then export again");
    }
    surface.positions[i] = Narrow(position);
    if (!surface.normals.empty()) {
      surface.normals[i] = Narrow(Normalized(transform.normals.Direction(Widen(surface.normals[i]))));
    }
    if (!surface.tangents.empty()) {
      Float4& tangent = surface.tangents[i];
      const float sign = (tangent[3] < 0) != transform.mirrors ? -1.0F : 1.0F;
      tangent = Narrow(Normalized(transform.points.Direction(Widen(tangent))), sign);
    }
    if (transform.mirrors) ++mirrored;
  }
  if (mirrored * 2 > surface.positions.size()) {
    for (std::size_t i = 0; i < surface.indices.size(); i += 3)
      std::swap(surface.indices[i + 1], surface.indices[i + 2]);
  }
  return {};
}

}  // namespace

std::vector<std::uint32_t> KeepUsedVertices(std::vector<std::uint32_t>& indices) {
  DropCollapsedTriangles(indices);
  if (indices.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(indices);
  const std::size_t span = std::size_t{highest} - lowest + 1;
  return span <= indices.size() * 4 ? RenumberByTable(indices, lowest, span) : RenumberBySorting(indices);
}

Status BakeTransform(Surface& surface, const Affine& transform) {
  const VertexTransform shared(transform);
  return Bake(surface, [&](std::size_t) -> const VertexTransform& { return shared; });
}

Status BakePose(Surface& surface, const std::function<Affine(std::size_t vertex)>& transform_of) {
  return Bake(surface, [&](std::size_t vertex) { return VertexTransform(transform_of(vertex)); });
}

}  // namespace galley::mesh
