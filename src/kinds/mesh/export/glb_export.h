#pragma once

#include "galley/exporter.h"
#include "galley/mesh_view.h"

namespace galley::mesh {

/// One level as one node with no transform and float attributes, in glTF's space. With `asset.others`, it
/// also has the materials and their textures, the skeleton and every clip that refers to that.
Result<Bytes> ExportGlb(const CookedAsset& asset, const MeshView& mesh, std::uint32_t level);

}  // namespace galley::mesh
