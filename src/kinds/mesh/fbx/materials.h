// Adds the materials of an FBX file to the model, as its surfaces need them.
#pragma once

#include "kinds/mesh/fbx/geometry.h"
#include "kinds/mesh/fbx/material_draft.h"

namespace galley::mesh::fbx {

/// It must last until the model is finished, as `Maps` must.
class Materials {
 public:
  Materials(const Document& document, ModelBuilder& model)
      : document_(document), model_(model), maps_(document, model) {}

  /// Returns the model's material for the faces that have `look`, in a mesh that has `layers` and is on
  /// `node`.
  std::size_t Get(const Object& node, const MeshLayers& layers, const FaceLook& look);

 private:
  /// One material of a file becomes several if FBX 6 gives its faces different textures, or if the UV set
  /// that it samples is the first on one mesh and the second on another.
  struct Variant {
    const Object* material = nullptr;
    std::vector<std::pair<std::string_view, const Object*>> face_textures;
    std::string_view second_uv_set;  ///< It is empty unless a texture samples that set.

    friend bool operator<(const Variant& a, const Variant& b) {
      return std::tie(a.material, a.face_textures, a.second_uv_set) <
             std::tie(b.material, b.face_textures, b.second_uv_set);
    }
  };

  SourceMaterial Read(const Variant& variant);

  const Document& document_;
  ModelBuilder& model_;
  Maps maps_;
  std::map<Variant, std::size_t> added_;
};

}  // namespace galley::mesh::fbx
