#include "kinds/mesh/worker/assimp/surfaces.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/renumber.h"

namespace galley::assimp {
namespace {

Float3 ToFloats(const aiVector3D& v) {
  return {v.x, v.y, v.z};
}

std::vector<std::uint32_t> ReadTriangles(const aiMesh& source, mesh::ModelBuilder& model) {
  std::vector<std::uint32_t> indices;
  if (source.mNumFaces == 0 && source.mNumVertices > 0) model.WarnOfPointsAndLines();
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices == 3) {
      indices.insert(indices.end(), face.mIndices, face.mIndices + 3);
    } else {
      model.WarnOfPointsAndLines();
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

void ReadVertices(const aiMesh& source, std::span<const std::uint32_t> used, mesh::Surface& surface) {
  for (const std::uint32_t vertex : used) {
    surface.positions.push_back(ToFloats(source.mVertices[vertex]));
    if (source.HasNormals()) surface.normals.push_back(ToFloats(source.mNormals[vertex]));
    if (source.HasNormals() && source.HasTangentsAndBitangents())
      surface.tangents.push_back(Tangent(source, vertex));
    for (unsigned set = 0; set < surface.uvs.size() && source.HasTextureCoords(set); ++set) {
      // All of these formats put the UV origin at the bottom left.
      const aiVector3D& uv = source.mTextureCoords[set][vertex];
      surface.uvs[set].push_back({uv.x, 1 - uv.y});
    }
    if (source.HasVertexColors(0)) {
      const aiColor4D& color = source.mColors[0][vertex];
      surface.colors.push_back({color.r, color.g, color.b, color.a});
    }
  }
}

/// `used` is sorted.
Result<std::vector<mesh::Influence>> ReadInfluences(const aiMesh& source, std::span<const std::uint32_t> used,
                                                    const JointsByName& joints) {
  std::vector<mesh::Influence> influences;
  for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
    const auto joint = joints.find(bone->mName.C_Str());
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
      const auto vertex = std::ranges::lower_bound(used, weight.mVertexId);
      if (vertex == used.end() || *vertex != weight.mVertexId || weight.mWeight == 0) continue;
      if (joint == joints.end())
        return Invalid(
            "its skin uses the bone \"" + ValidUtf8(bone->mName.C_Str()) + "\", which is not in the file",
            "export the skeleton together with the mesh");
      influences.push_back(
          {static_cast<std::uint32_t>(vertex - used.begin()), joint->second, weight.mWeight});
    }
  }
  return influences;
}

mesh::MorphDeltas ReadDeltas(const aiMesh& source, const aiAnimMesh& shape,
                             std::span<const std::uint32_t> used) {
  const bool is_relative = source.mMethod == aiMorphingMethod_MORPH_RELATIVE;
  mesh::MorphDeltas deltas;
  bool turns_normals = false;
  for (const std::uint32_t vertex : used) {
    deltas.positions.push_back(
        ToFloats(is_relative ? shape.mVertices[vertex] : shape.mVertices[vertex] - source.mVertices[vertex]));
    if (!source.HasNormals() || !shape.HasNormals() || is_relative) continue;
    const Vector turn = Normalized(Widen(ToFloats(shape.mNormals[vertex]))) -
                        Normalized(Widen(ToFloats(source.mNormals[vertex])));
    deltas.normals.push_back(Narrow(turn));
    turns_normals = turns_normals || Length(turn) > 1e-5;
  }
  if (!turns_normals) deltas.normals.clear();
  return deltas;
}

}  // namespace

Status CheckIndices(const aiScene& scene) {
  for (const aiMesh* source : std::span(scene.mMeshes, scene.mNumMeshes)) {
    if (source->mMaterialIndex >= scene.mNumMaterials ||
        (source->mNumVertices > 0 && source->mVertices == nullptr))
      return Invalid("a mesh has no positions, or its material is missing", "export the model again");
    for (const aiFace& face : std::span(source->mFaces, source->mNumFaces)) {
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= source->mNumVertices)
          return Invalid(fmt::format("the index {} is out of range", index), "export the model again");
      }
    }
  }
  return {};
}

Result<mesh::SourceSurface> ReadSurface(const aiMesh& source, const JointsByName& joints,
                                        const MorphTargets& targets, mesh::ModelBuilder& model) {
  mesh::SourceSurface read;
  mesh::Surface& surface = read.surface;
  surface.indices = ReadTriangles(source, model);
  const std::vector<std::uint32_t> used = mesh::KeepUsedVertices(surface.indices);
  ReadVertices(source, used, surface);
  GALLEY_ASSIGN(read.influences, ReadInfluences(source, used, joints));
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const std::optional<std::uint32_t> target = targets[i];
    const aiAnimMesh& shape = *source.mAnimMeshes[i];
    if (!target) continue;
    if (shape.mNumVertices != source.mNumVertices || !shape.HasPositions())
      return Invalid(
          "the shape \"" + ValidUtf8(shape.mName.C_Str()) + "\" does not have the vertices of its mesh",
          "export the model as glTF or FBX");
    surface.morphs.push_back(ReadDeltas(source, shape, used));
    surface.morphs.back().target = *target;
  }
  WarnOfDroppedData(source, model);
  return read;
}

}  // namespace galley::assimp
