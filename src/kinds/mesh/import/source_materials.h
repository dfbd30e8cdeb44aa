// Turns the materials and images that a model importer found into sub-assets.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "galley/importer.h"
#include "kinds/material/canonical.h"

namespace galley::mesh {

struct SourceImage {
  std::string name;  ///< An embedded image's name, which may be empty or shared.
  std::optional<ByteSpan> embedded;
  std::string path;  ///< The path of an image that is not embedded.
  PathSearch search = PathSearch::kRelative;
};

/// Roles that a reader may bind, and that no cooked material has. Each becomes one of `texture_role`.
namespace source_role {
/// A map in a slot that tools use both for normal maps and for heights. Its pixels decide which it is.
inline constexpr const char* kBump = "bump";
/// A map in which white is smooth. The roughness is `factors.roughness` times the inverted map.
inline constexpr const char* kGlossiness = "glossiness";
/// A map in which white is clear. The opacity is the base colour's alpha times the inverted map.
inline constexpr const char* kTransparency = "transparency";
/// The specular colour of a material that has `SourceMaterial::specular_glossiness`.
inline constexpr const char* kSpecular = "specular";
/// The same, with the glossiness in the map's alpha, as glTF has it.
inline constexpr const char* kSpecularGlossiness = "specular_glossiness";
}  // namespace source_role

/// The factors of a material in the specular-glossiness model. Each multiplies its map.
struct SpecularGlossiness {
  std::array<float, 3> specular{1, 1, 1};
  float glossiness = 1;
};

/// A material as its file has it. A reader may give the base colour's own image the role of opacity or
/// transparency too, which means the alpha of that image.
struct SourceMaterial {
  std::string name;  ///< May be empty or shared.
  CanonicalMaterial canonical;
  std::vector<std::size_t> images;  ///< The index of the image of each of `canonical.textures`.

  /// If this is set, the base colour is the diffuse colour, and the material is converted to metal and
  /// roughness.
  std::optional<SpecularGlossiness> specular_glossiness;

  bool has_opengl_normals = false;  ///< True if the format says that the green of a normal map points up.

  void Bind(TextureBinding binding, std::size_t image) {
    canonical.textures.push_back(std::move(binding));
    images.push_back(image);
  }

  void Unbind(std::size_t slot);

  /// Returns the index of the first texture that has `role`.
  std::optional<std::size_t> SlotOf(std::string_view role) const;
};

/// What a mesh's slot is called, and what it refers to.
struct MaterialUse {
  std::string slot_name;  ///< Unique within the model.
  Reference reference;
  std::optional<std::uint8_t> normal_uv_set;  ///< The UV set of the source's normal map, if it has one.
};

/// Adds every material that no setting replaces, and each embedded image that any of them uses, since a
/// replacement may refer to it. With `pack_maps`, an image that only packed maps need is left out.
/// `replacements` is the setting `materials`. Returns a use for each material. The pictures whose pixels
/// decide a role, or that must be converted, are read through `context`.
Result<std::vector<MaterialUse>> AddMaterials(ImportContext& context, std::vector<SourceMaterial> materials,
                                              std::span<const SourceImage> images,
                                              const Settings& replacements);

}  // namespace galley::mesh
