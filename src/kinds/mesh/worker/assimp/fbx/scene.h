// Assimp reads an FBX file's meshes, weights, shapes and materials. Its nodes and takes come from the file's
// own records, because Assimp drops what they need: tangents and stepped keys, how scale is inherited, which
// nodes are bones, and which of two nodes of one name is meant.
#pragma once

#include <assimp/scene.h>

#include "kinds/mesh/import/model_builder.h"
#include "kinds/mesh/worker/assimp/fbx/nodes.h"

namespace galley::fbx {

/// `scene` is Assimp's reading of the same file, without pivot nodes.
Status ReadScene(const Document& document, std::span<const Node> nodes, const aiScene& scene,
                 mesh::ModelBuilder& model);

}  // namespace galley::fbx
