// Reads what a node is to a level: the name of its mesh, its light or its camera.
#pragma once

#include "kinds/mesh/fbx/nodes.h"
#include "kinds/mesh/import/source_model.h"

namespace galley::mesh::fbx {

NodeObject ObjectOf(const Object& model, const Document& document);

/// Blender keeps its meshes in its own axes and unit, and puts the change to the file's in each root node,
/// unless it is asked to apply that. Returns `SourceModel::mesh_space` for such a file.
std::optional<Affine> MeshSpaceOf(const Document& document, std::span<const Node> nodes, const Affine& space);

}  // namespace galley::mesh::fbx
