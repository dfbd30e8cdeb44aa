// Finds the picture behind a material's texture, and how it is sampled.
#pragma once

#include <set>

#include "kinds/mesh/classic/materials.h"
#include "kinds/mesh/fbx/document.h"

namespace galley::mesh::fbx {

/// A picture as a material uses it.
struct Map {
  std::size_t image = 0;  ///< Its index in the model.
  UvTransform transform;
  TextureSampler sampler;
  std::string_view uv_set;  ///< The name of the UV set. One that the mesh does not have means its first.
  bool is_tinted = false;   ///< The material's colour multiplies the picture, and is not replaced by it.
};

/// It holds the bytes of pictures that a text file embeds, so it must last until the model is finished.
class Maps {
 public:
  Maps(const Document& document, ModelBuilder& model);

  /// Returns nothing for a texture that has no picture. Reports what a single picture cannot stand for.
  std::optional<Map> Read(const Object& texture);

 private:
  std::optional<Map> Search(const Object& texture, std::set<const Object*>& seen);
  std::optional<Map> ReadShaderNode(const Object& node, std::set<const Object*>& seen);
  Map ReadSampling(const Object& texture, std::size_t image) const;
  std::optional<std::size_t> ImageOf(const Object& texture);
  std::size_t OutsideImage(std::string_view path);
  std::size_t EmbeddedImage(const Object& video);

  const Document& document_;
  ModelBuilder& model_;
  std::map<std::string, const Object*> embedded_by_path_;
  std::map<const Object*, std::size_t> embedded_images_;
  classic::ImageFiles outside_images_{model_};
  std::deque<Bytes> decoded_;
};

bool IsTexture(const Object& object);

/// Adds the names of the UV sets that the textures of a material sample, or in FBX 6 those of a node.
void AddSampledUvSets(const Object& owner, std::vector<std::string_view>& names);

}  // namespace galley::mesh::fbx
