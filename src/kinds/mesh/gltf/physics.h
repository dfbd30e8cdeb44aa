// Reads the colliders of KHR_physics_rigid_bodies, OMI_physics_body and the drafts that came before them.
#pragma once

#include "kinds/mesh/gltf/json.h"
#include "kinds/mesh/import/model_builder.h"

namespace galley::mesh::gltf {

bool IsPhysicsExtension(std::string_view name);

/// One collider or trigger of a node. It has points of its own, or else the triangles of a mesh or of a node.
struct PhysicsShape {
  NodeCollider collider;
  Json mesh;  ///< An index of the file's meshes, if it is present.
  Json node;  ///< An index of the file's nodes, if it is present.
};

struct NodePhysics {
  std::vector<PhysicsShape> shapes;
  bool moves = false;  ///< The node is a body that the simulation or the game moves.
};

class PhysicsReader {
 public:
  PhysicsReader(const Json& root, ModelBuilder& model);

  NodePhysics Read(const Json& node) const;

 private:
  /// The two families of extensions have other defaults.
  enum class Dialect : std::uint8_t { kKhronos, kOmi };

  void AddShape(const Json& index, Dialect dialect, bool is_trigger, bool is_hull,
                NodePhysics& physics) const;
  void AddGeometry(const Json& owner, bool is_trigger, NodePhysics& physics) const;

  ModelBuilder& model_;
  std::vector<Json> khronos_shapes_;
  std::vector<Json> omi_shapes_;
};

}  // namespace galley::mesh::gltf
