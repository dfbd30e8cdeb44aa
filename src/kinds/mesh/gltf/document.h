#pragma once

#include "kinds/mesh/gltf/accessors.h"

namespace galley::mesh::gltf {

/// A glTF that is being read.
struct Document {
  JobContext& job;
  Json root;
  Buffers& buffers;
  Accessors& accessors;
  DracoDecoder decode_draco = nullptr;
};

}  // namespace galley::mesh::gltf
