#include "kinds/mesh/worker/collada/morphs.h"

#include "base/text.h"
#include "base/try.h"

namespace galley::mesh::collada {
namespace {

/// Returns, for each vertex of a primitive that has normals, a corner with its point and its normal.
std::vector<std::uint32_t> CornersOfVertices(const Primitive& primitive) {
  std::multimap<std::uint32_t, std::uint32_t> vertices_of_point;
  for (std::uint32_t vertex = 0; vertex < primitive.made.points.size(); ++vertex)
    vertices_of_point.emplace(primitive.made.points[vertex], vertex);
  std::vector<std::uint32_t> corners(primitive.made.points.size());
  for (std::uint32_t corner = 0; corner < primitive.corner_normals.size(); ++corner) {
    auto [each, end] = vertices_of_point.equal_range(primitive.corner_points[corner]);
    while (each != end) {
      const bool fits = primitive.made.surface.normals[each->second] == primitive.corner_normals[corner];
      if (fits) corners[each->second] = corner;
      each = fits ? vertices_of_point.erase(each) : std::next(each);
    }
  }
  return corners;
}

/// Returns none if the target has other faces than the base, or turns no normal.
std::vector<Float3> NormalDeltas(const Primitive& base, const Primitive& target,
                                 std::span<const std::uint32_t> corners) {
  if (base.corner_normals.empty() || target.corner_normals.empty() ||
      base.corner_points != target.corner_points)
    return {};
  std::vector<Float3> deltas;
  bool turns = false;
  for (const std::uint32_t corner : corners) {
    const Vector turn =
        Normalized(Widen(target.corner_normals[corner])) - Normalized(Widen(base.corner_normals[corner]));
    deltas.push_back(Narrow(turn));
    turns = turns || Length(turn) > 1e-5;
  }
  return turns ? deltas : std::vector<Float3>();
}

}  // namespace

Result<Morph> ReadMorph(Document& document, Element morph, const Geometry& base, Geometries& geometries) {
  const Element targets = document.Child(morph, "targets");
  if (!targets) return document.Damaged(morph, "a morph has no targets");
  Morph result{.is_relative = AttributeOf(morph, "method") == "RELATIVE"};
  GALLEY_ASSIGN(const Element ids, SourceOf(document, targets, "MORPH_TARGET"));
  GALLEY_ASSIGN(result.weights, SourceOf(document, targets, "MORPH_WEIGHT"));
  GALLEY_ASSIGN(const NumberTable weights, ReadNumbers(document, result.weights));
  for (const std::string_view id : ReadNames(document, ids)) {
    const Element element = document.Find(id, "geometry");
    const std::string_view name = element ? NameOf(element) : id;
    GALLEY_ASSIGN(const Geometry* geometry, geometries.Get(element));
    if (geometry->points.size() != base.points.size())
      return Invalid("the shape \"" + ValidUtf8(name) + "\" does not have the vertices of its mesh",
                     "export the model as glTF or FBX");
    const std::size_t index = result.targets.size();
    result.targets.push_back({name, geometry, index < weights.numbers.size() ? weights.numbers[index] : 0});
  }
  return result;
}

std::vector<MorphDeltas> DeltasOf(const Morph& morph, const Geometry& base, std::size_t primitive,
                                  std::uint32_t first_target) {
  std::vector<MorphDeltas> all;
  if (morph.targets.empty()) return all;
  const Primitive& own = base.primitives[primitive];
  const std::vector<std::uint32_t> corners = CornersOfVertices(own);
  for (const Morph::Target& target : morph.targets) {
    MorphDeltas& deltas = all.emplace_back(MorphDeltas{first_target++});
    for (const std::uint32_t point : own.made.points) {
      const Float3& to = target.geometry->points[point];
      const Float3 from = morph.is_relative ? Float3{} : base.points[point];
      deltas.positions.push_back({to[0] - from[0], to[1] - from[1], to[2] - from[2]});
    }
    if (!morph.is_relative && primitive < target.geometry->primitives.size())
      deltas.normals = NormalDeltas(own, target.geometry->primitives[primitive], corners);
  }
  return all;
}

}  // namespace galley::mesh::collada
