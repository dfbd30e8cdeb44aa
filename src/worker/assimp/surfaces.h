#pragma once

#include <assimp/mesh.h>

#include "kinds/mesh/import/model_builder.h"

namespace galley::assimp {

/// The triangles of a mesh, in its own space. Warns through `model` of whatever it drops.
Result<mesh::Surface> ReadSurface(const aiMesh& source, mesh::ModelBuilder& model);

}  // namespace galley::assimp
