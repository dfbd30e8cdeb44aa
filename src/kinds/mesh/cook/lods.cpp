#include "kinds/mesh/cook/lods.h"

#include <meshoptimizer.h>

#include <numeric>

#include "formats/mesh/mesh_layout.h"
#include "geometry/triangles.h"

namespace galley::mesh {
namespace {

/// A mesh this small costs no more to draw than a simpler one.
constexpr std::size_t kFewestTriangles = 32;

/// How far each joint is pushed, as a share of the mesh's size.
constexpr double kJointPush = 0.02;

constexpr std::size_t kMostLandmarks = 50'000;

/// A level that strays by less than this share of the mesh's size is taken without trying another way.
constexpr double kGoodError = 0.02;

struct WholeMesh {
  std::vector<Float3> positions;
  std::vector<std::uint32_t> indices;
  std::vector<std::uint32_t> starts;  ///< Each surface's first vertex, and then the number of vertices.

  std::size_t SurfaceOf(std::uint32_t vertex) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(starts, vertex) - starts.begin()) - 1;
  }
  double Size() const {
    return meshopt_simplifyScale(positions.front().data(), positions.size(), sizeof(Float3));
  }
};

WholeMesh JoinSurfaces(const Level& level, const VertexLayout& layout) {
  WholeMesh whole{.starts = {0}};
  for (const PackedSurface& surface : level.surfaces) {
    for (const std::uint32_t index : surface.indices) whole.indices.push_back(whole.starts.back() + index);
    const std::vector<Float3> positions = PositionsOf(surface, layout);
    whole.positions.insert(whole.positions.end(), positions.begin(), positions.end());
    whole.starts.push_back(static_cast<std::uint32_t>(whole.positions.size()));
  }
  return whole;
}

/// Each component from -1 to 1.
Vector ArbitraryDirection(std::uint32_t seed) {
  const std::uint32_t bits = (seed + 1) * 0x9e3779b1U;
  const auto component = [&](unsigned shift) { return (bits >> shift & 1023U) / 511.5 - 1; };
  return {component(22), component(12), component(2)};
}

/// The simplifier sees only positions, so it would straighten an elbow or wipe out a smile. It is shown the
/// mesh a little deformed instead.
void Deform(WholeMesh& whole, const Level& level, const CanonicalMesh& mesh, const VertexLayout& layout) {
  const LaidOutAttribute* joints = layout.Find(VertexSemantic::kJoints);
  const LaidOutAttribute* weights = layout.Find(VertexSemantic::kWeights);
  if (joints == nullptr && mesh.morph_targets.empty()) return;
  const double push = kJointPush * whole.Size();
  for (std::size_t index = 0; index < level.surfaces.size(); ++index) {
    const PackedSurface& surface = level.surfaces[index];
    for (std::uint32_t vertex = 0; vertex < whole.starts[index + 1] - whole.starts[index]; ++vertex) {
      Float3& position = whole.positions[whole.starts[index] + vertex];
      Vector moved = Widen(position);
      if (joints != nullptr && !mesh.bindings.empty()) {
        const Float4 joint = ReadAttribute(surface, layout, *joints, vertex);
        const Float4 weight = ReadAttribute(surface, layout, *weights, vertex);
        for (std::size_t i = 0; i < 4; ++i)
          moved = moved + ArbitraryDirection(mesh.bindings[static_cast<std::size_t>(joint[i])].joint) *
                              (push * weight[i]);
      }
      for (const MorphDeltas& morph : mesh.surfaces[index].morphs) {
        if (morph.positions.empty()) continue;
        moved = moved + Widen(morph.positions[MorphRowOf(surface, layout, vertex)]) *
                            (morph.target % 2 == 0 ? 0.25 : -0.25);
      }
      if (FitsFloat(moved)) position = Narrow(moved);
    }
  }
}

struct Simplified {
  std::vector<std::uint32_t> indices;
  double error = 0;
};

Simplified Collapse(std::span<const std::uint32_t> indices, std::span<const Float3> positions, double size,
                    double most_error, const LodSettings& settings) {
  Simplified result{std::vector<std::uint32_t>(indices.size())};
  const auto target = static_cast<std::size_t>(static_cast<double>(indices.size()) * settings.ratio) / 3 * 3;
  float error = 0;
  result.indices.resize(meshopt_simplify(result.indices.data(), indices.data(), indices.size(),
                                         positions.front().data(), positions.size(), sizeof(Float3), target,
                                         static_cast<float>(most_error / size),
                                         settings.locks_borders ? meshopt_SimplifyLockBorder : 0, &error));
  result.error = error * size;
  return result;
}

/// Vertices that differ only in normal and tangent are one point.
struct Points {
  std::vector<std::uint32_t> of_vertex;
  std::vector<std::uint32_t> next_vertex;   ///< Of the same point, or mesh_layout::kNone.
  std::vector<std::uint32_t> first_vertex;  ///< For each point.
};

Points FindPoints(const WholeMesh& whole, const Level& level, const VertexLayout& layout) {
  Points points{std::vector<std::uint32_t>(whole.positions.size()),
                std::vector<std::uint32_t>(whole.positions.size())};
  for (std::size_t index = 0; index < level.surfaces.size(); ++index) {
    Bytes vertices = level.surfaces[index].vertices;
    for (const VertexSemantic semantic : {VertexSemantic::kNormal, VertexSemantic::kTangent}) {
      const LaidOutAttribute* attribute = layout.Find(semantic);
      for (std::size_t at = 0; attribute != nullptr && at < vertices.size(); at += layout.whole_size)
        std::fill_n(&vertices[at + attribute->place], mesh_layout::SizeOf(attribute->stored.format), 0);
    }
    const std::uint32_t first = whole.starts[index];
    const std::uint32_t count = whole.starts[index + 1] - first;
    const auto base = static_cast<std::uint32_t>(points.first_vertex.size());
    points.first_vertex.resize(base + meshopt_generateVertexRemap(&points.of_vertex[first], nullptr, count,
                                                                  vertices.data(), count, layout.whole_size),
                               mesh_layout::kNone);
    for (std::uint32_t vertex = first + count; vertex-- > first;)
      points.next_vertex[vertex] =
          std::exchange(points.first_vertex[points.of_vertex[vertex] += base], vertex);
  }
  return points;
}

/// On a faceted mesh every edge is a seam, and nothing can move. So this lets hard edges go, and then gives
/// each corner the normal at its point that best suits its new face.
Simplified CollapseFacets(const WholeMesh& whole, const Level& level, const VertexLayout& layout, double size,
                          double most_error, const LodSettings& settings) {
  const LaidOutAttribute* normals = layout.Find(VertexSemantic::kNormal);
  const Points points = FindPoints(whole, level, layout);
  std::vector<Float3> positions(points.first_vertex.size());
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = whole.positions[points.first_vertex[i]];
  std::vector<std::uint32_t> indices = whole.indices;
  for (std::uint32_t& index : indices) index = points.of_vertex[index];

  Simplified result = Collapse(indices, positions, size, most_error, settings);
  for (std::size_t i = 0; i < result.indices.size(); i += 3) {
    const std::span corners(&result.indices[i], 3);
    const Vector origin = Widen(positions[corners[0]]);
    const Vector face = Cross(Widen(positions[corners[1]]) - origin, Widen(positions[corners[2]]) - origin);
    const std::size_t surface = whole.SurfaceOf(points.first_vertex[corners[0]]);
    const auto fit = [&](std::uint32_t vertex) {
      return normals == nullptr ? 0
                                : Dot(face, Widen(ReadAttribute(level.surfaces[surface], layout, *normals,
                                                                vertex - whole.starts[surface])));
    };
    for (std::uint32_t& corner : corners) {
      corner = points.first_vertex[corner];
      if (whole.SurfaceOf(corner) != surface) continue;
      // The limit keeps the tip of a cone with many sides from taking quadratic time.
      std::uint32_t other = points.next_vertex[corner];
      for (int tried = 0; other != mesh_layout::kNone && tried < 32;
           ++tried, other = points.next_vertex[other]) {
        if (fit(other) > fit(corner)) corner = other;
      }
    }
  }
  return result;
}

/// The simplifier's own estimate is an average, and misses a limb that shrinks to nothing.
double FurthestFrom(const WholeMesh& whole, std::span<const Float3> landmarks, double at_least) {
  const BoxTree tree = TreeOfTriangles(whole.positions, whole.indices);
  double furthest = at_least * at_least;
  for (const Float3& landmark : landmarks) {
    const Vector point = Widen(landmark);
    furthest = std::max(furthest, tree.Nearest(point, furthest, [&](std::uint32_t index) {
      const Triangle triangle = TriangleAt(whole.positions, whole.indices, index);
      const Vector gap = PointOn(triangle, NearestShares(triangle, point)) - point;
      return Dot(gap, gap);
    }));
  }
  return std::sqrt(furthest);
}

/// Nothing if a triangle joins two surfaces.
std::optional<Level> ToLevel(const Simplified& simplified, const WholeMesh& whole, const Level& finer,
                             const VertexLayout& layout) {
  std::vector<std::vector<std::uint32_t>> indices(finer.surfaces.size());
  for (std::size_t i = 0; i < simplified.indices.size(); i += 3) {
    const std::span corners(&simplified.indices[i], 3);
    const std::size_t surface = whole.SurfaceOf(std::ranges::min(corners));
    if (std::ranges::max(corners) >= whole.starts[surface + 1]) return std::nullopt;
    for (const std::uint32_t corner : corners) indices[surface].push_back(corner - whole.starts[surface]);
  }
  Level level{.error = static_cast<float>(finer.error + simplified.error)};
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const PackedSurface& before = finer.surfaces[i];
    level.surfaces.push_back(
        KeepUsed(indices[i].empty() ? before.indices : indices[i], before.vertices, layout));
  }
  return level;
}

}  // namespace

std::vector<Float3> Landmarks(const Level& full, const VertexLayout& layout) {
  const std::vector<Float3> positions = JoinSurfaces(full, layout).positions;
  std::vector<Float3> landmarks;
  for (std::size_t i = 0; i < positions.size(); i += 1 + positions.size() / kMostLandmarks)
    landmarks.push_back(positions[i]);
  return landmarks;
}

std::optional<Level> Simplify(const Level& finer, std::span<const Float3> landmarks,
                              const CanonicalMesh& mesh, const VertexLayout& layout,
                              const LodSettings& settings) {
  WholeMesh whole = JoinSurfaces(finer, layout);
  const auto count = static_cast<double>(whole.indices.size());
  if (count * settings.ratio < 3 * kFewestTriangles) return std::nullopt;
  Deform(whole, finer, mesh, layout);
  const double size = whole.Size();
  const double most_error = settings.most_error * size;
  if (!(most_error >= finer.error && size > 0 && size < 1e18)) return std::nullopt;

  std::optional<Level> best;
  // False if the level does not get half way to its target, and so is not worth its memory.
  const auto consider = [&](const Simplified& simplified) {
    const auto is_worthwhile = [&](std::size_t indices) {
      return static_cast<double>(indices) <= count * (1 + settings.ratio) / 2;
    };
    std::optional<Level> level =
        is_worthwhile(simplified.indices.size()) ? ToLevel(simplified, whole, finer, layout) : std::nullopt;
    const WholeMesh joined = level ? JoinSurfaces(*level, layout) : WholeMesh();
    if (!level || !is_worthwhile(joined.indices.size())) return false;
    level->error = static_cast<float>(FurthestFrom(joined, landmarks, level->error));
    if (level->error <= most_error && (!best || level->error < best->error / 2)) best = std::move(level);
    return true;
  };
  // A level that strays too far may not, if the simplifier is allowed less.
  for (const double share : {1.0, 0.3, 0.1}) {
    const double allowed = (most_error - finer.error) * share;
    bool gains = consider(Collapse(whole.indices, whole.positions, size, allowed, settings));
    if (!best || best->error > kGoodError * size)
      gains = consider(CollapseFacets(whole, finer, layout, size, allowed, settings)) || gains;
    if (best || !gains) break;
  }
  return best;
}

}  // namespace galley::mesh
