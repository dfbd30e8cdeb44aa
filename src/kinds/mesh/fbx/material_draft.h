// A material while it is being read, with the textures that are connected to its properties.
#pragma once

#include "kinds/mesh/fbx/textures.h"

namespace galley::mesh::fbx {

/// A texture that is connected to a property of a material.
struct MapLink {
  std::string_view property;
  const Object* texture = nullptr;
  bool is_read = false;  ///< A link that stays unread is reported.
};

class MaterialDraft {
 public:
  /// `second_uv_set` is the name of that set in the mesh that the material is for.
  MaterialDraft(std::vector<MapLink> links, std::string_view second_uv_set, Maps& maps)
      : links_(std::move(links)), second_uv_set_(second_uv_set), maps_(maps) {}

  SourceMaterial& Material() { return material_; }
  MaterialFactors& Factors() { return material_.canonical.factors; }
  std::span<MapLink> Links() { return links_; }

  bool Has(std::string_view role) const;

  /// Gives `role` the link's picture, and returns it. Does nothing if the link is null or has no picture. If
  /// the role has a picture already, the link counts as read only if it has the same one.
  std::optional<Map> Bind(MapLink* link, std::string_view role);

  /// Counts the link as read if its picture has some role already.
  void SkipIfBound(MapLink* link);

  /// Each of these keeps its numbers finite and in range.
  void SetBaseColor(Vector color);
  void SetOpacity(double opacity);
  void SetEmissive(Vector color);
  void AddParameter(std::string name, std::initializer_list<double> numbers);

  /// Adds the flag by which a material says that it has one of glTF's extensions, unless it has that flag.
  void AddExtension(std::string_view name);

 private:
  std::vector<MapLink> links_;
  std::string_view second_uv_set_;
  Maps& maps_;
  SourceMaterial material_;
};

inline constexpr Vector kWhite{1, 1, 1};

/// Returns `number` within 0 to 1, and 0 for NaN.
float Fraction(double number);

/// Returns `number` within 0 to a million, and 0 for NaN.
float Strength(double number);

inline double MeanOf(Vector color) {
  return (color.x + color.y + color.z) / 3;
}

}  // namespace galley::mesh::fbx
