#pragma once

#include "galley/mesh_view.h"

namespace galley::mesh {

/// One level of a cooked mesh as a GLB file. Its materials carry only the names of their slots.
Result<Bytes> ExportGlb(const MeshView& mesh, const MeshLod& lod);

}  // namespace galley::mesh
