#include "kinds/mesh/glb_export.h"

#include <fmt/format.h>

#include <limits>

#include "base/byte_io.h"
#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"
#include "kinds/mesh/vectors.h"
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

/// Collects the binary chunk, and the JSON of one buffer view and accessor for each array in it.
struct Arrays {
  ByteWriter binary;
  std::vector<std::string> views;
  std::vector<std::string> accessors;

  std::size_t Add(ByteSpan data, std::uint32_t target, const std::string& accessor_members) {
    views.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{},"target":{}}})",
                                binary.Size(), data.size(), target));
    accessors.push_back(fmt::format(R"({{"bufferView":{},{}}})", accessors.size(), accessor_members));
    binary.Append(data);
    return accessors.size() - 1;
  }
};

Result<std::string> AddVertices(const MeshView& mesh, Arrays& arrays) {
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
    std::string accessor = fmt::format(R"("componentType":{},"count":{},"type":"VEC{}")", gltf::kFloat,
                                       mesh.VertexCount(), components);
    if (semantic == VertexSemantic::kPosition) {
      const Bounds bounds = mesh.GetBounds();
      accessor += fmt::format(R"(,"min":[{:.17g}],"max":[{:.17g}])", fmt::join(bounds.min, ","),
                              fmt::join(bounds.max, ","));
    }
    members.push_back(
        fmt::format(R"("{}":{})", name, arrays.Add(BytesOf(numbers), gltf::kArrayBuffer, accessor)));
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

Result<Bytes> WriteContainer(std::string json, ByteSpan binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::uint64_t size =
      sizeof(gltf::GlbHeader) + 2 * sizeof(gltf::GlbChunk) + json.size() + binary.size();
  if (size > std::numeric_limits<std::uint32_t>::max())
    return Unsupported("the mesh is too large for a GLB file");
  ByteWriter writer;
  writer.Write(gltf::GlbHeader{gltf::kGlbMagic, 2, static_cast<std::uint32_t>(size)});
  writer.Write(gltf::GlbChunk{static_cast<std::uint32_t>(json.size()), gltf::kJsonChunk});
  writer.Append(AsBytes(json));
  writer.Write(gltf::GlbChunk{static_cast<std::uint32_t>(binary.size()), gltf::kBinaryChunk});
  writer.Append(binary);
  return writer.Take();
}

}  // namespace

Result<Bytes> ExportGlb(const MeshView& mesh, const MeshLod& lod) {
  Arrays arrays;
  GALLEY_ASSIGN(const std::string attributes, AddVertices(mesh, arrays));
  std::vector<std::uint32_t> indices(mesh.IndexCount());
  GALLEY_TRY(mesh.DecodeIndices(indices));

  std::vector<std::string> primitives;
  std::vector<std::string> materials;
  for (const MeshRange& draw : Draws(mesh, lod)) {
    const std::size_t accessor = arrays.Add(
        BytesOf(std::span<const std::uint32_t>(indices).subspan(draw.first_index, draw.index_count)),
        gltf::kElementArrayBuffer,
        fmt::format(R"("componentType":{},"count":{},"type":"SCALAR")", gltf::kUnsignedInt,
                    draw.index_count));
    primitives.push_back(fmt::format(R"({{"attributes":{{{}}},"indices":{},"material":{}}})", attributes,
                                     accessor, materials.size()));
    // A TOML basic string is also a JSON string.
    materials.push_back(fmt::format(R"({{"name":{},"pbrMetallicRoughness":{{"metallicFactor":0}}}})",
                                    Quoted(ValidUtf8(mesh.Slot(draw.material_slot).name))));
  }
  return WriteContainer(
      fmt::format(
          R"({{"asset":{{"version":"2.0","generator":"galley"}},"scene":0,"scenes":[{{"nodes":[0]}}],)"
          R"("nodes":[{{"mesh":0}}],"meshes":[{{"primitives":[{}]}}],"materials":[{}],)"
          R"("accessors":[{}],"bufferViews":[{}],"buffers":[{{"byteLength":{}}}]}})",
          fmt::join(primitives, ","), fmt::join(materials, ","), fmt::join(arrays.accessors, ","),
          fmt::join(arrays.views, ","), arrays.binary.Size()),
      arrays.binary.View());
}

}  // namespace galley::mesh
