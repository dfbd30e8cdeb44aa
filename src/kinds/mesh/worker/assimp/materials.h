// From the Phong and PBR properties that Assimp reports to metallic-roughness.
#pragma once

#include <assimp/scene.h>

#include <cstddef>
#include <map>
#include <string>

#include "kinds/mesh/import/model_builder.h"

namespace galley::assimp {

/// Adds a material to the model when it is first asked for. Assimp always supplies a default one, used or
/// not.
class Materials {
 public:
  Materials(const aiScene& scene, mesh::ModelBuilder& model) : scene_(scene), model_(model) {}

  /// From an index into the scene's materials, which must be in range, to one into the model's.
  std::size_t Get(unsigned index);

  /// One that is not the scene's, though its images may be.
  std::size_t Add(const aiMaterial& source) { return model_.AddMaterial(Read(source)); }

 private:
  mesh::SourceMaterial Read(const aiMaterial& source);
  void Bind(const aiMaterial& source, aiTextureType type, const char* role, mesh::SourceMaterial& material);

  void BindMaxRoughness(const aiMaterial& source, mesh::SourceMaterial& material);
  std::size_t Image(const std::string& path);

  const aiScene& scene_;
  mesh::ModelBuilder& model_;
  std::map<unsigned, std::size_t> materials_;
  std::map<const aiTexture*, std::size_t> embedded_;
};

}  // namespace galley::assimp
