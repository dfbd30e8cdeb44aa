// Decodes an FBX mesh into surfaces.
#pragma once

#include "kinds/mesh/fbx/layers.h"

namespace galley::mesh::fbx {

/// What the faces of one surface are drawn with. Each number is an index into the objects of that type which
/// are connected to the mesh's node, so instances of one mesh can look different.
struct FaceLook {
  std::uint32_t material = 0;
  std::vector<std::uint32_t> textures;  ///< There is one for each of `MeshLayers::textures`.

  friend bool operator==(const FaceLook&, const FaceLook&) = default;
  friend bool operator<(const FaceLook& a, const FaceLook& b) {
    return a.material != b.material ? a.material < b.material : a.textures < b.textures;
  }
};

struct Geometry {
  PolygonSurfaces polygons;  ///< The material of each surface is an index into `looks`.
  std::vector<FaceLook> looks;
};

/// Several meshes may be decoded at once, because this marks nothing as read.
Result<Geometry> DecodeGeometry(const MeshLayers& layers, QuadCut quad_cut, JobContext& context);

}  // namespace galley::mesh::fbx
