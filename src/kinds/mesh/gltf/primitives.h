#pragma once

#include <cstdint>
#include <vector>

#include "kinds/mesh/gltf/document.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

/// A primitive as a triangle list, in its mesh's own space, with only the vertices that it uses.
struct Primitive {
  Surface
      surface;  ///< Empty for one that has nothing to cook. Its morphs count the mesh's targets from zero.
  std::vector<Influence> influences;
};

/// `joint_count` is of the node's skin, and zero if it has none. Warns through `model` of whatever it drops.
Result<Primitive> ReadPrimitive(const Document& file, const Json& json, std::size_t joint_count,
                                ModelBuilder& model);

}  // namespace galley::mesh::gltf
