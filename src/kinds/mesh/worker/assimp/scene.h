#pragma once

#include <assimp/scene.h>

#include "kinds/mesh/import/model_builder.h"
#include "kinds/mesh/worker/assimp/collada_text.h"
#include "kinds/mesh/worker/assimp/format.h"
#include "kinds/mesh/worker/assimp/obj_text.h"

namespace galley::assimp {

/// What a file's text says that Assimp does not pass on.
struct TextFacts {
  MtlMaterials mtl;
  ColladaFacts collada;
};

/// Adds the nodes, meshes, skins and clips of any format but FBX, and the materials that those use.
Status ReadScene(const aiScene& scene, Format format, const TextFacts& facts, mesh::ModelBuilder& model);

}  // namespace galley::assimp
