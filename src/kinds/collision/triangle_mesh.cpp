#include "kinds/collision/triangle_mesh.h"

#include <bit>

#include "base/disjoint_sets.h"

namespace galley::collision {
namespace {

using Triple = std::array<std::uint32_t, 3>;
constexpr std::uint32_t kUnseen = 0xffffffff;

/// Returns, for each key, the index of the first that equals it.
std::vector<std::uint32_t> FirstOfEach(std::span<const Triple> keys) {
  std::vector<std::uint32_t> table(std::bit_ceil(2 * keys.size() + 1), kUnseen);
  std::vector<std::uint32_t> firsts(keys.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    std::uint64_t hash = 0;
    for (const std::uint32_t word : keys[i]) hash = (hash ^ word ^ (hash >> 29U)) * 0x9e3779b97f4a7c15U;
    std::size_t place = (hash >> 32U) & (table.size() - 1);
    while (table[place] != kUnseen && keys[table[place]] != keys[i]) place = (place + 1) & (table.size() - 1);
    if (table[place] == kUnseen) table[place] = i;
    firsts[i] = table[place];
  }
  return firsts;
}

/// True if the triangle is no wider than the rounding of its longest side.
bool IsDegenerate(const Triangle& triangle) {
  const double longest = std::max({Length(triangle[1] - triangle[0]), Length(triangle[2] - triangle[1]),
                                   Length(triangle[0] - triangle[2])});
  return AreaOf(triangle) <= longest * longest * 1e-7;
}

void JoinByVertex(const TriangleMesh& mesh, DisjointSets& triangles) {
  std::vector<std::uint32_t> user(mesh.positions.size(), kUnseen);
  for (std::uint32_t i = 0; i < mesh.indices.size(); ++i) {
    std::uint32_t& first = user[mesh.indices[i]];
    if (first == kUnseen) first = i / 3;
    triangles.Join(first, i / 3);
  }
}

void JoinByEdge(const TriangleMesh& mesh, DisjointSets& triangles) {
  std::vector<Triple> edges(mesh.indices.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto [low, high] = std::minmax(mesh.indices[i], mesh.indices[i - i % 3 + (i + 1) % 3]);
    edges[i] = {low, high, 0};
  }
  const std::vector<std::uint32_t> firsts = FirstOfEach(edges);
  std::vector<std::uint32_t> uses(edges.size());
  for (const std::uint32_t first : firsts) ++uses[first];
  for (std::uint32_t i = 0; i < firsts.size(); ++i) {
    if (uses[firsts[i]] == 2) triangles.Join(firsts[i] / 3, i / 3);
  }
}

}  // namespace

std::vector<Vector> TriangleMesh::Points() const {
  std::vector<Vector> points(positions.size());
  std::ranges::transform(positions, points.begin(), [](const Float3& position) { return Widen(position); });
  return points;
}

void TriangleMesh::Reverse() {
  for (std::size_t i = 0; i < indices.size(); i += 3) std::swap(indices[i + 1], indices[i + 2]);
}

void TriangleMesh::Weld() {
  std::vector<Triple> keys(positions.size());
  std::ranges::transform(positions, keys.begin(), [](const Float3& position) {
    return std::bit_cast<Triple>(Narrow(Widen(position)));
  });
  std::vector<std::uint32_t> welded = FirstOfEach(keys);
  positions.clear();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool is_first = welded[i] == i;
    welded[i] = is_first ? static_cast<std::uint32_t>(positions.size()) : welded[welded[i]];
    if (is_first) positions.push_back(std::bit_cast<Float3>(keys[i]));
  }
  for (std::uint32_t& index : indices) index = welded[index];
}

void TriangleMesh::RemoveUseless() {
  std::vector<Triple> keys(TriangleCount());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = {indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]};
    std::rotate(keys[i].begin(), std::ranges::min_element(keys[i]), keys[i].end());
  }
  const std::vector<std::uint32_t> firsts = FirstOfEach(keys);
  TriangleMesh kept;
  std::vector<std::uint32_t> moved(positions.size(), kUnseen);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (firsts[i] != i || IsDegenerate(At(i))) continue;
    kept.surfaces.push_back(surfaces[i]);
    for (const std::uint32_t vertex : std::span(indices).subspan(3 * i, 3)) {
      if (moved[vertex] == kUnseen) {
        moved[vertex] = static_cast<std::uint32_t>(kept.positions.size());
        kept.positions.push_back(positions[vertex]);
      }
      kept.indices.push_back(moved[vertex]);
    }
  }
  *this = std::move(kept);
}

Islands Islands::Of(const TriangleMesh& mesh, Joined joined) {
  DisjointSets triangles(mesh.TriangleCount());
  joined == Joined::kByVertex ? JoinByVertex(mesh, triangles) : JoinByEdge(mesh, triangles);
  Islands islands{std::vector<std::uint32_t>(mesh.TriangleCount())};
  for (std::uint32_t i = 0; i < mesh.TriangleCount(); ++i) {
    const std::uint32_t first = triangles.Find(i);
    islands.of_triangle[i] = first == i ? islands.count++ : islands.of_triangle[first];
  }
  return islands;
}

}  // namespace galley::collision
