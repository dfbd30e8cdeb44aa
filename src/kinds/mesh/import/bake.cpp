#include "kinds/mesh/import/bake.h"

#include <utility>

#include "base/try.h"

namespace galley::mesh {
namespace {

/// A direction is normalised after the transform, so its delta is scaled as much.
template <typename Direction>
void BakeDeltas(std::vector<Float3>& deltas, const std::vector<Direction>& directions,
                const Affine& transform) {
  if (directions.empty()) deltas.clear();
  for (std::size_t i = 0; i < deltas.size(); ++i) {
    const Vector delta =
        transform.Direction(Widen(deltas[i])) * (1 / Length(transform.Direction(Widen(directions[i]))));
    deltas[i] = FitsFloat(delta) ? Narrow(delta) : Float3{};
  }
}

bool BakeMorphs(Surface& surface, const Affine& transform) {
  for (MorphDeltas& morph : surface.morphs) {
    for (Float3& delta : morph.positions) {
      const Vector baked = transform.Direction(Widen(delta));
      if (!FitsFloat(baked)) return false;
      delta = Narrow(baked);
    }
    BakeDeltas(morph.normals, surface.normals, transform.ForNormals());
    BakeDeltas(morph.tangents, surface.tangents, transform);
  }
  return true;
}

Error BrokenPosition() {
  return Invalid("a vertex position is NaN or infinite",
                 "find and delete the broken vertices, then export again");
}

}  // namespace

Status BakeTransform(Surface& surface, const Affine& transform) {
  if (!BakeMorphs(surface, transform)) return BrokenPosition();
  for (Float3& position : surface.positions) {
    const Vector baked = transform.Point(Widen(position));
    if (!FitsFloat(baked)) return BrokenPosition();
    position = Narrow(baked);
  }
  const Affine for_normals = transform.ForNormals();
  for (Float3& normal : surface.normals) normal = Narrow(Normalized(for_normals.Direction(Widen(normal))));
  const bool mirrors = transform.Mirrors();
  for (Float4& tangent : surface.tangents)
    tangent =
        Narrow(Normalized(transform.Direction(Widen(tangent))), (tangent[3] < 0) != mirrors ? -1.0F : 1.0F);
  if (mirrors) FlipTriangles(surface.indices);
  return {};
}

void SwapAxes(Surface& surface, const Affine& transform) {
  const auto swap = [&](std::vector<Float3>& vectors) {
    for (Float3& vector : vectors) vector = Narrow(transform.Direction(Widen(vector)));
  };
  swap(surface.positions);
  swap(surface.normals);
  for (MorphDeltas& morph : surface.morphs) {
    for (auto* deltas : {&morph.positions, &morph.normals, &morph.tangents}) swap(*deltas);
  }
  const bool mirrors = transform.Mirrors();
  for (Float4& tangent : surface.tangents)
    tangent = Narrow(transform.Direction(Widen(tangent)), mirrors ? -tangent[3] : tangent[3]);
  if (mirrors) FlipTriangles(surface.indices);
}

void FlipTriangles(std::span<std::uint32_t> indices) {
  for (std::size_t i = 0; i < indices.size(); i += 3) std::swap(indices[i + 1], indices[i + 2]);
}

}  // namespace galley::mesh
