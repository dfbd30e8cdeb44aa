// Divides the nodes of a model into the objects that a level places.
//
// Most nodes are objects of their own. A mesh takes in its levels of detail and its colliders. Something that
// moves, such as an armature or a windmill's sails, takes in all that hangs from it or is skinned to it.
#pragma once

#include "kinds/mesh/import/source_model.h"

namespace galley::mesh {

/// One node's use of a surface.
struct UsedSurface {
  std::size_t index = 0;  ///< Of `SourceModel::surfaces`, or of `collider_surfaces`.
  Affine offset;
};

struct ObjectGraph {
  struct Node {
    NodeIndex root{};  ///< The node of the object that this one is part of.

    /// The instance of a collection that the node is placed by. Without one, the scene places it.
    std::optional<NodeIndex> instance;
    Affine placement;        ///< From the node's space to that of the instance, or of the file.
    bool is_prefab = false;  ///< The node is an instance of a collection, and its transform fits an actor.

    std::vector<UsedSurface> surfaces;
    std::vector<UsedSurface> collider_surfaces;

    // Only the root of an object has these.
    std::vector<NodeIndex> members;  ///< In order, with the root among them.
    bool is_rigged = false;          ///< It moves, or has a skin or morph targets.
  };

  std::vector<Node> nodes;
  Affine file_space;  ///< `SourceModel::space`.
  Affine mesh_space;  ///< From the space of any node to that of its actor.

  static ObjectGraph Of(const SourceModel& model);

  const Node& operator[](NodeIndex node) const { return nodes[IndexOf(node)]; }

  /// Returns the transform from the space that `placement` leads to, to that of the node's level or prefab.
  const Affine& SpaceAround(NodeIndex node) const { return (*this)[node].instance ? mesh_space : file_space; }

  /// Returns the transform from the node's space to that of the root of its object.
  Affine WithinRoot(NodeIndex node) const;

  /// Returns the transform of an actor that stands at `within`, in the node's space.
  Affine ActorAt(NodeIndex node, const Affine& within = {}) const;
};

/// Returns what is left of `transform` after the nearest that an actor can hold, if that is enough to show.
std::optional<Affine> ShearOf(const Affine& transform);

}  // namespace galley::mesh
