#include "kinds/mesh/simplify/working_mesh.h"

#include <numeric>

namespace galley::mesh {
namespace {

/// How far each joint is pushed in the trial pose, as a share of the mesh's size.
constexpr double kJointPush = 0.02;

/// The weight of each morph target in the trial pose lies between this and twice this.
constexpr double kMorphWeight = 0.25;

/// Each component is from -1 to 1.
Vector ArbitraryDirection(std::uint32_t seed) {
  const std::uint32_t bits = MixWords(0x51ed270bU, &seed, sizeof(seed)) * 0x9e3779b1U;
  const auto component = [&](unsigned shift) { return (bits >> shift & 1023U) / 511.5 - 1; };
  return {component(22), component(12), component(2)};
}

/// Returns how far a vertex moves in a pose that pushes each joint its own way and turns on every morph
/// target. Keeping to that pose as well keeps the vertices of an elbow or a smile.
Vector MotionOf(const PackedSurface& surface, std::size_t vertex, const CanonicalMesh& mesh,
                const VertexLayout& layout, double size) {
  using enum VertexSemantic;
  Vector motion;
  for (const auto& [joint_set, weight_set] : {std::pair(kJoints, kWeights), std::pair(kJoints1, kWeights1)}) {
    const LaidOutAttribute* joints = layout.Find(joint_set);
    const LaidOutAttribute* weights = layout.Find(weight_set);
    if (joints == nullptr || weights == nullptr || mesh.bindings.empty()) continue;
    const Float4 joint = ReadAttribute(surface, layout, *joints, vertex);
    const Float4 weight = ReadAttribute(surface, layout, *weights, vertex);
    for (std::size_t i = 0; i < 4; ++i) {
      motion = motion + ArbitraryDirection(mesh.bindings[static_cast<std::size_t>(joint[i])].joint) *
                            (kJointPush * size * weight[i]);
    }
  }
  for (const MorphDeltas& morph : mesh.surfaces[surface.source].morphs) {
    if (morph.positions.empty()) continue;
    const double random = ArbitraryDirection(morph.target).x;
    motion = motion + Widen(morph.positions[MorphRowOf(surface, layout, vertex)]) *
                          (kMorphWeight * (random + std::copysign(1.0, random)));
  }
  return motion;
}

struct VertexPlaces {
  std::vector<Float3> positions;
  std::vector<Float3> motions;
};

VertexPlaces ReadVertices(WorkingMesh& working, std::span<const PackedSurface> surfaces,
                          const CanonicalMesh& mesh, const VertexLayout& layout, double size,
                          const Threads& threads) {
  const std::size_t count = working.first_vertices.back();
  const bool deforms = !mesh.bindings.empty() || !mesh.morph_targets.empty();
  VertexPlaces places{std::vector<Float3>(count), std::vector<Float3>(deforms ? count : 0)};
  const auto for_vertices = [&](const auto& each) {
    threads.ForRuns(count, 16384, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first, index = working.SurfaceOf(static_cast<std::uint32_t>(first)); i < end;
           ++i) {
        if (i == working.first_vertices[index + 1]) ++index;
        each(i, surfaces[index], i - working.first_vertices[index]);
      }
    });
  };
  for_vertices([&](std::size_t i, const PackedSurface& surface, std::size_t vertex) {
    places.positions[i] = Narrow(Widen(surface.positions[vertex]) * working.scale);
    if (!deforms) return;
    const Vector motion = MotionOf(surface, vertex, mesh, layout, size) * working.scale;
    if (FitsFloat(motion)) places.motions[i] = Narrow(motion);
  });
  const auto read = [&]<typename Value>(VertexSemantic semantic, std::vector<Value>& values) {
    const LaidOutAttribute* attribute = layout.Find(semantic);
    if (attribute == nullptr) return;
    values.resize(count);
    for_vertices([&](std::size_t i, const PackedSurface& surface, std::size_t vertex) {
      std::copy_n(ReadAttribute(surface, layout, *attribute, vertex).begin(), values[i].size(),
                  values[i].begin());
    });
  };
  read(VertexSemantic::kNormal, working.normals);
  read(VertexSemantic::kUv0, working.uvs[0]);
  read(VertexSemantic::kUv1, working.uvs[1]);
  read(VertexSemantic::kColor, working.colors);
  return places;
}

/// Returns each vertex's point.
std::vector<std::uint32_t> FindPoints(WorkingMesh& working, VertexPlaces places, const Threads& threads) {
  const bool deforms = !places.motions.empty();
  std::vector<std::uint32_t> point_of = FirstEquals(
      places.positions.size(),
      [&](std::size_t i) {
        const std::uint32_t hash = MixWords(0, &places.positions[i], sizeof(Float3));
        return deforms ? MixWords(hash, &places.motions[i], sizeof(Float3)) : hash;
      },
      [&](std::size_t a, std::size_t b) {
        return places.positions[a] == places.positions[b] &&
               (!deforms || places.motions[a] == places.motions[b]);
      },
      threads);
  std::uint32_t count = 0;
  for (std::size_t vertex = 0; vertex < point_of.size(); ++vertex) {
    if (point_of[vertex] != vertex) {
      point_of[vertex] = point_of[point_of[vertex]];
      continue;
    }
    places.positions[count] = places.positions[vertex];
    if (deforms) places.motions[count] = places.motions[vertex];
    point_of[vertex] = count++;
  }
  working.positions = std::move(places.positions);
  working.motions = std::move(places.motions);
  working.positions.resize(count);
  working.motions.resize(deforms ? count : 0);
  return point_of;
}

/// Vertices of one surface at one point share their paint if its values are equal.
void FindPaints(WorkingMesh& working, std::span<const std::uint32_t> point_of, const Threads& threads) {
  // The limit keeps the tip of a cone with many sides from taking quadratic time.
  constexpr std::size_t kMostCompared = 32;
  const auto agree = [](const auto& values, std::size_t a, std::size_t b) {
    return values.empty() || values[a] == values[b];
  };
  working.paints.resize(point_of.size());
  threads.ForItems(point_of.size(), [&](std::size_t i) {
    const auto vertex = static_cast<std::uint32_t>(i);
    working.paints[vertex] = vertex;
    const std::span<const std::uint32_t> others = working.vertices_at.Of(point_of[vertex]);
    for (const std::uint32_t other : others.first(std::min(others.size(), kMostCompared))) {
      if (other == vertex) return;
      if (agree(working.uvs[0], other, vertex) && agree(working.uvs[1], other, vertex) &&
          agree(working.colors, other, vertex) && working.SurfaceOf(other) == working.SurfaceOf(vertex)) {
        working.paints[vertex] = other;
        return;
      }
    }
  });
}

void LinkTriangles(WorkingMesh& working, std::span<const PackedSurface> surfaces,
                   std::span<const std::uint32_t> point_of) {
  working.points.resize(working.positions.size());
  working.triangles.reserve(working.first_triangles.back());
  for (std::size_t index = 0; index < surfaces.size(); ++index) {
    const std::vector<std::uint32_t>& indices = surfaces[index].indices;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
      auto corner = static_cast<std::uint32_t>(4 * working.triangles.size());
      WorkingTriangle& triangle = working.triangles.emplace_back();
      for (std::size_t k = 0; k < 3; ++k) {
        triangle.vertices[k] = working.first_vertices[index] + indices[first + k];
        triangle.points[k] = point_of[triangle.vertices[k]];
      }
      const auto [a, b, c] = triangle.points;
      if (a == b || b == c || c == a) {
        triangle.Remove();
        continue;
      }
      for (std::size_t k = 0; k < 3; ++k)
        triangle.next[k] = std::exchange(working.points[triangle.points[k]].first_corner, corner++);
    }
  }
}

}  // namespace

WorkingMesh::WorkingMesh(std::span<const PackedSurface> surfaces, const CanonicalMesh& mesh,
                         const VertexLayout& layout, const Threads& threads)
    : first_vertices{0}, first_triangles{0} {
  for (const PackedSurface& surface : surfaces) {
    first_vertices.push_back(first_vertices.back() + static_cast<std::uint32_t>(surface.positions.size()));
    first_triangles.push_back(first_triangles.back() +
                              static_cast<std::uint32_t>(surface.indices.size() / 3));
  }
  // The limit on the exponent keeps a speck that lies far from the origin within the range of floats.
  const double size = LongestSideOf(surfaces);
  scale = size > 0 ? std::ldexp(1.0, std::min(-std::ilogb(size), 64)) : 1;
  const std::vector<std::uint32_t> point_of =
      FindPoints(*this, ReadVertices(*this, surfaces, mesh, layout, size, threads), threads);
  threads.Both([&] { LinkTriangles(*this, surfaces, point_of); },
               [&] {
                 vertices_at = Groups(point_of, positions.size());
                 FindPaints(*this, point_of, threads);
                 successors.resize(positions.size());
                 std::iota(successors.begin(), successors.end(), 0U);
               });
}

std::uint32_t WorkingMesh::VertexAt(std::uint32_t point, std::size_t surface) const {
  const std::span<const std::uint32_t> vertices = vertices_at.Of(point);
  const auto found = std::ranges::lower_bound(vertices, first_vertices[surface]);
  return found != vertices.end() && *found < first_vertices[surface + 1] ? *found : kNoIndex;
}

}  // namespace galley::mesh
