#include "worker/assimp/surfaces.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/import/bake.h"

namespace galley::assimp {
namespace {

Float3 ToFloats(const aiVector3D& v) {
  return {v.x, v.y, v.z};
}

Result<std::vector<std::uint32_t>> ReadTriangles(const aiMesh& source, mesh::ModelBuilder& model) {
  std::vector<std::uint32_t> indices;
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices != 3) {
      model.WarnOfPointsAndLines();
      continue;
    }
    for (const unsigned index : std::span(face.mIndices, 3)) {
      if (index >= source.mNumVertices)
        return Invalid(fmt::format("the index {} is out of range", index), "export the model again");
      indices.push_back(index);
    }
  }
  return indices;
}

Float4 Tangent(const aiMesh& source, std::uint32_t vertex) {
  const aiVector3D& tangent = source.mTangents[vertex];
  const bool mirrored = (source.mNormals[vertex] ^ tangent) * source.mBitangents[vertex] < 0;
  return {tangent.x, tangent.y, tangent.z, mirrored ? -1.0F : 1.0F};
}

void WarnOfDroppedData(const aiMesh& source, mesh::ModelBuilder& model) {
  for (unsigned set = 2; source.HasTextureCoords(set); ++set)
    model.WarnOfDroppedAttribute(fmt::format("TEXCOORD_{}", set));
  for (unsigned set = 1; source.HasVertexColors(set); ++set)
    model.WarnOfDroppedAttribute(fmt::format("COLOR_{}", set));
}

}  // namespace

Result<mesh::Surface> ReadSurface(const aiMesh& source, mesh::ModelBuilder& model) {
  mesh::Surface surface;
  GALLEY_ASSIGN(surface.indices, ReadTriangles(source, model));
  for (const std::uint32_t vertex : mesh::KeepUsedVertices(surface.indices)) {
    surface.positions.push_back(ToFloats(source.mVertices[vertex]));
    if (source.HasNormals()) surface.normals.push_back(ToFloats(source.mNormals[vertex]));
    if (source.HasNormals() && source.HasTangentsAndBitangents())
      surface.tangents.push_back(Tangent(source, vertex));
    for (unsigned set = 0; set < surface.uvs.size() && source.HasTextureCoords(set); ++set) {
      // FBX and OBJ put the UV origin at the bottom left.
      const aiVector3D& uv = source.mTextureCoords[set][vertex];
      surface.uvs[set].push_back({uv.x, 1 - uv.y});
    }
    if (source.HasVertexColors(0)) {
      const aiColor4D& color = source.mColors[0][vertex];
      surface.colors.push_back({color.r, color.g, color.b, color.a});
    }
  }
  WarnOfDroppedData(source, model);
  return surface;
}

}  // namespace galley::assimp
