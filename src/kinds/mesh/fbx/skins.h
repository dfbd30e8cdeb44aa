// A skin has a cluster for each bone, which lists the points that the bone moves and their weights.
#pragma once

#include "geometry/affine.h"
#include "kinds/mesh/fbx/arrays.h"
#include "kinds/mesh/fbx/document.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::fbx {

struct Cluster {
  const Object* bone = nullptr;
  Affine to_bone;  ///< From the space of the mesh's node to the bone's, when the skin was bound.
  Array<std::uint32_t> points;
  Array<float> weights;  ///< There is one for each of `points`.
};

/// `mesh` is the object that holds the vertices. Returns no clusters if it has no skin.
Result<std::vector<Cluster>> ReadSkin(const Object& mesh, std::string_view name, ModelBuilder& model);

}  // namespace galley::mesh::fbx
