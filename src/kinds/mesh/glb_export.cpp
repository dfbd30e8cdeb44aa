#include "kinds/mesh/glb_export.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/try.h"
#include "geometry/vectors.h"
#include "kinds/mesh/glb_writer.h"
#include "steps/setting_text.h"

namespace galley::mesh {
namespace {

struct GltfAttribute {
  VertexSemantic semantic;
  const char* name;
  std::size_t components;
};

constexpr std::array<GltfAttribute, 6> kAttributes = {{{VertexSemantic::kPosition, "POSITION", 3},
                                                       {VertexSemantic::kNormal, "NORMAL", 3},
                                                       {VertexSemantic::kTangent, "TANGENT", 4},
                                                       {VertexSemantic::kUv0, "TEXCOORD_0", 2},
                                                       {VertexSemantic::kUv1, "TEXCOORD_1", 2},
                                                       {VertexSemantic::kColor, "COLOR_0", 4}}};

/// glTF wants directions of unit length, and colours from 0 to 1.
Float4 Conform(VertexSemantic semantic, Float4 value) {
  if (semantic == VertexSemantic::kNormal || semantic == VertexSemantic::kTangent) {
    return Narrow(Normalized(Widen(value)), value[3]);
  }
  if (semantic == VertexSemantic::kColor) {
    for (float& channel : value) channel = std::clamp(channel, 0.0F, 1.0F);
  }
  return value;
}

Result<std::string> AddVertices(const MeshView& mesh, GlbWriter& writer) {
  std::vector<Bytes> streams(mesh.StreamCount());
  for (std::uint32_t i = 0; i < streams.size(); ++i) {
    streams[i].resize(std::size_t{mesh.VertexCount()} * mesh.Stride(i));
    GALLEY_TRY(mesh.DecodeVertices(i, streams[i]));
  }
  std::vector<std::string> members;
  for (const auto& [semantic, name, components] : kAttributes) {
    const std::optional<VertexAttribute> attribute = mesh.FindAttribute(semantic);
    if (!attribute) continue;
    const ByteSpan stream = streams[attribute->stream];
    const std::size_t stride = mesh.Stride(attribute->stream);
    std::vector<float> numbers;
    for (std::size_t at = 0; at < stream.size(); at += stride) {
      const Float4 value = Conform(semantic, attribute->Read(stream.subspan(at)));
      for (std::size_t i = 0; i < components; ++i) numbers.push_back(value[i]);
    }
    const auto bounds =
        semantic == VertexSemantic::kPosition ? std::optional(mesh.GetBounds()) : std::nullopt;
    members.push_back(
        fmt::format(R"("{}":{})", name, writer.AddFloats(BytesOf(numbers), components, bounds)));
  }
  return fmt::format("{}", fmt::join(members, ","));
}

/// The level's ranges, with those of one material joined.
std::vector<MeshRange> Draws(const MeshView& mesh, const MeshLod& lod) {
  std::vector<MeshRange> draws;
  for (std::uint32_t i = 0; i < lod.range_count; ++i) {
    const MeshRange range = mesh.Range(lod.first_range + i);
    if (!draws.empty() && draws.back().material_slot == range.material_slot) {
      draws.back().index_count += range.index_count;
    } else {
      draws.push_back(range);
    }
  }
  return draws;
}

}  // namespace

Result<Bytes> ExportGlb(const MeshView& mesh, const MeshLod& lod) {
  GlbWriter writer;
  GALLEY_ASSIGN(const std::string attributes, AddVertices(mesh, writer));
  std::vector<std::uint32_t> indices(mesh.IndexCount());
  GALLEY_TRY(mesh.DecodeIndices(indices));

  std::vector<std::string> primitives;
  std::vector<std::string> materials;
  for (const MeshRange& draw : Draws(mesh, lod)) {
    const std::size_t accessor =
        writer.AddIndices(std::span(indices).subspan(draw.first_index, draw.index_count));
    primitives.push_back(fmt::format(R"({{"attributes":{{{}}},"indices":{},"material":{}}})", attributes,
                                     accessor, materials.size()));
    // A TOML basic string is also a JSON string.
    materials.push_back(fmt::format(R"({{"name":{},"pbrMetallicRoughness":{{"metallicFactor":0}}}})",
                                    Quoted(ValidUtf8(mesh.Slot(draw.material_slot).name))));
  }
  return writer.Finish(fmt::format(R"("scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],)"
                                   R"("meshes":[{{"primitives":[{}]}}],"materials":[{}])",
                                   fmt::join(primitives, ","), fmt::join(materials, ",")));
}

}  // namespace galley::mesh
