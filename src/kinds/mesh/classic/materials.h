// What the materials of MTL, Collada, PLY and STL have in common: Phong's values, and maps that are named by
// their paths on the artist's disk.
#pragma once

#include <map>

#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::classic {

inline constexpr const char* kSpecularColorRole = "KHR_materials_specular.specularColorTexture";

inline constexpr Omission kUnreadMaps{Omission::Weight::kWarning, "these maps are not read",
                                      "bake them into the other maps, or export as glTF"};

/// Returns a material that is white, rough and not a metal. Faces that have none get one called "default".
SourceMaterial PlainMaterial(std::string name = "default");

/// Returns a path in UTF-8. If it was not, it is taken for Latin-1, with a warning that names `file`, the
/// file in which it is written.
std::string DecodePath(std::string_view path, std::string_view file, ModelBuilder& model);

/// Adds one image to the model for each path, so that two maps of one file have one index.
class ImageFiles {
 public:
  explicit ImageFiles(ModelBuilder& model) : model_(model) {}

  std::size_t IndexOf(const std::string& path);

 private:
  ModelBuilder& model_;
  std::map<std::string, std::size_t> indices_;
};

/// Returns the index of the image that has `role`, if any has.
std::optional<std::size_t> ImageOfRole(const SourceMaterial& material, std::string_view role);

/// Binds a map, and sets the factor that multiplies it to `gain`: in the tools that write these formats, a
/// map takes the place of its value. So set the values first, and bind the base colour first. Returns false
/// if another image already has the role.
bool BindMap(SourceMaterial& material, TextureBinding binding, std::size_t image, float gain = 1);

/// Converts a scale and an offset that apply to UVs whose origin is at the bottom left.
UvTransform FromBottomLeft(Float2 scale, Float2 offset);

/// `most` is the shininess of a mirror. This is the inverse of what Blender writes.
float RoughnessOfShininess(float shininess, float most);

/// Sets the base colour's alpha, and makes the material blend if that is below 1.
void SetOpacity(CanonicalMaterial& material, float opacity);

/// Sets a parameter, in place of any that has its name.
void SetParameter(CanonicalMaterial& material, std::string_view name, std::vector<float> numbers);

/// Each keeps a value as the parameter that glTF has for it, unless it is what tools write by default.
void SetSpecularColor(CanonicalMaterial& material, Float3 color);
void SetIndexOfRefraction(CanonicalMaterial& material, float index);

}  // namespace galley::mesh::classic
