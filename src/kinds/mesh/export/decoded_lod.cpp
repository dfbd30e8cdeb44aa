#include "kinds/mesh/export/decoded_lod.h"

#include "base/try.h"
#include "geometry/engine_space.h"
#include "geometry/trs.h"
#include "kinds/mesh/import/bake.h"

namespace galley::mesh {
namespace {

Status ReadVertices(const MeshView& mesh, const MeshLod& lod, Surface& surface) {
  std::vector<Bytes> streams(mesh.StreamCount());
  for (std::uint32_t i = 0; i < streams.size(); ++i) {
    streams[i].resize(std::size_t{lod.VertexCount()} * mesh.Stride(i));
    GALLEY_TRY(lod.DecodeVertices(i, streams[i]));
  }
  bool is_valid = true;
  const auto read = [&]<typename Value>(VertexSemantic semantic, std::vector<Value>& values,
                                        std::size_t skip = 0) {
    using Number = typename Value::value_type;
    const std::optional<VertexAttribute> attribute = mesh.FindAttribute(semantic);
    if (!attribute) return;
    values.resize(lod.VertexCount());
    const std::size_t stride = mesh.Stride(attribute->stream);
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
      const Float4 value = attribute->Read(ByteSpan(streams[attribute->stream]).subspan(vertex * stride));
      for (std::size_t i = 0; i < std::min<std::size_t>(values[vertex].size(), 4); ++i) {
        is_valid = is_valid && (std::is_integral_v<Number>
                                    ? value[i] >= 0 &&
                                          value[i] < static_cast<float>(std::min(mesh.BindingCount(), 65536U))
                                    : std::isfinite(value[i]));
        if (is_valid) values[vertex][skip + i] = static_cast<Number>(value[i]);
      }
    }
  };
  read(VertexSemantic::kPosition, surface.positions);
  read(VertexSemantic::kNormal, surface.normals);
  read(VertexSemantic::kTangent, surface.tangents);
  read(VertexSemantic::kUv0, surface.uvs[0]);
  read(VertexSemantic::kUv1, surface.uvs[1]);
  read(VertexSemantic::kColor, surface.colors);
  if (mesh.BindingCount() > 0) {
    read(VertexSemantic::kJoints, surface.joints);
    read(VertexSemantic::kJoints1, surface.joints, 4);
    read(VertexSemantic::kWeights, surface.weights);
    read(VertexSemantic::kWeights1, surface.weights, 4);
  }
  if (is_valid && surface.joints.size() == surface.weights.size()) return {};
  return Invalid("the mesh's vertices are damaged", "cook it again");
}

Status ReadMorphs(const MeshView& mesh, const MeshLod& lod, Surface& surface) {
  std::vector<MorphDelta> deltas(lod.MorphDeltaCount());
  GALLEY_TRY(lod.DecodeMorphDeltas(deltas));
  for (std::uint32_t target = 0; target < mesh.MorphTargetCount(); ++target) {
    MorphDeltas& morph =
        surface.morphs.emplace_back(MorphDeltas{target, std::vector<Float3>(lod.VertexCount())});
    const auto put = [&](std::vector<Float3>& dense, std::uint32_t vertex, const Float3& delta) {
      if (delta == Float3{}) return;
      dense.resize(lod.VertexCount());
      dense[vertex] = delta;
    };
    const MorphRun run = lod.MorphDeltasOf(target);
    for (const MorphDelta& delta : std::span(deltas).subspan(run.first_delta, run.delta_count)) {
      put(morph.positions, delta.vertex, delta.position);
      put(morph.normals, delta.vertex, delta.normal);
      put(morph.tangents, delta.vertex, delta.tangent);
    }
  }
  return {};
}

}  // namespace

Result<DecodedLod> DecodeLod(const MeshView& mesh, std::uint32_t level, Morphs morphs) {
  const MeshLod lod = mesh.Lod(level);
  DecodedLod decoded;
  Surface& surface = decoded.surface;
  surface.indices.resize(lod.IndexCount());
  GALLEY_TRY(lod.DecodeIndices(surface.indices));
  GALLEY_TRY(ReadVertices(mesh, lod, surface));
  if (morphs == Morphs::kDecoded) GALLEY_TRY(ReadMorphs(mesh, lod, surface));
  for (std::uint32_t i = 0; i < lod.RangeCount(); ++i) decoded.ranges.push_back(lod.Range(i));

  const Affine to_space = ToSpace(mesh.GetSpace());
  const Affine back = FromSpace(mesh.GetSpace());
  SwapAxes(surface, back);
  if (back.Mirrors() != (mesh.GetSpace().winding == Winding::kClockwise)) FlipTriangles(surface.indices);
  for (std::uint32_t i = 0; i < mesh.BindingCount(); ++i)
    decoded.bindings.push_back(
        {mesh.Binding(i).joint, ToRows(back * FromRows(mesh.Binding(i).inverse_bind) * to_space)});
  return decoded;
}

}  // namespace galley::mesh
