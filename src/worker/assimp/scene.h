#pragma once

#include <assimp/scene.h>

#include "kinds/mesh/import/model_builder.h"
#include "worker/assimp/format.h"
#include "worker/assimp/obj_text.h"

namespace galley::assimp {

/// Adds the scene's nodes as parts, with their meshes baked and the materials that those use.
Status ReadScene(const aiScene& scene, Format format, const MtlMaterials& mtl, mesh::ModelBuilder& model);

}  // namespace galley::assimp
