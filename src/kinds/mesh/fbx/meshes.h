// Reads each mesh of an FBX file once, however many nodes have an instance of it.
#pragma once

#include "kinds/mesh/fbx/geometry.h"
#include "kinds/mesh/fbx/nodes.h"
#include "kinds/mesh/fbx/shapes.h"
#include "kinds/mesh/fbx/skins.h"

namespace galley::mesh::fbx {

struct Mesh {
  const Object* object = nullptr;      ///< It holds the vertices: a Geometry, or in FBX 6 the Model itself.
  const Object* first_node = nullptr;  ///< Messages use its name, since a mesh often has none.
  std::size_t instances = 0;
  MeshLayers layers;
  Geometry geometry;
  std::vector<Cluster> skin;
  std::vector<Shape> shapes;

  bool IsDeformed() const { return !skin.empty() || !shapes.empty(); }
};

struct MeshInstance {
  std::size_t node = 0;
  std::size_t mesh = 0;
};

struct Meshes {
  std::vector<Mesh> meshes;
  std::vector<MeshInstance> instances;  ///< In the order of the nodes.
};

/// Reads the meshes of the nodes. Fails if they would be past a limit.
Result<Meshes> ReadMeshes(const Document& document, std::span<const Node> nodes, ModelBuilder& model,
                          JobContext& context);

}  // namespace galley::mesh::fbx
