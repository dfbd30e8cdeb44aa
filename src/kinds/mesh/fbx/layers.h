// The attributes of an FBX mesh are its layer elements. This chooses the ones that a cooked mesh has a place
// for, and reports the rest. It decodes nothing.
#pragma once

#include "kinds/mesh/fbx/document.h"
#include "kinds/mesh/import/model_builder.h"
#include "kinds/mesh/import/polygon_mesh.h"

namespace galley::mesh::fbx {

struct LayerElement {
  std::string_view name;
  AttributeDomain domain = AttributeDomain::kCorner;
  bool is_by_edge = false;  ///< It has an entry for each of the mesh's edges, and `domain` does not apply.
  const Record* values = nullptr;
  const Record* indices = nullptr;

  /// False for an element that the mesh does not have.
  explicit operator bool() const { return values != nullptr; }
};

/// FBX 6 gives textures to faces, where FBX 7 connects them to materials.
struct TextureLayer {
  std::string property;  ///< The material's property that the textures stand for, such as "DiffuseColor".
  LayerElement element;  ///< Each of its values is an index into the textures of the mesh's node.
};

struct MeshLayers {
  const Record* points = nullptr;
  const Record* corners = nullptr;
  const Record* edges = nullptr;  ///< For each edge, the corner at which it starts.
  LayerElement normals;
  LayerElement tangents;  ///< These two go with the first UV set.
  LayerElement binormals;
  std::array<LayerElement, 2> uvs;
  LayerElement colors;
  LayerElement smoothing;  ///< It is there only if the normals are not.
  LayerElement materials;
  LayerElement holes;
  std::vector<TextureLayer> textures;
};

/// `mesh` is the object that holds the vertices, and `name` is what reports call it. If it has more than two
/// UV sets, those in `sampled_uv_sets` are kept before others.
MeshLayers ChooseLayers(const Object& mesh, std::string_view name,
                        std::span<const std::string_view> sampled_uv_sets, ModelBuilder& model);

}  // namespace galley::mesh::fbx
