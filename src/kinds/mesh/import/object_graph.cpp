#include "kinds/mesh/import/object_graph.h"

#include "kinds/mesh/import/rig.h"

namespace galley::mesh {
namespace {

/// Each node belongs to an object, and `Join` hands one whole object to another.
class Ownership {
 public:
  explicit Ownership(std::size_t count) : owners_(count) {
    for (std::size_t i = 0; i < count; ++i) owners_[i] = static_cast<NodeIndex>(i);
  }

  NodeIndex RootOf(NodeIndex node) {
    while (owners_[IndexOf(node)] != node)
      node = owners_[IndexOf(node)] = owners_[IndexOf(owners_[IndexOf(node)])];
    return node;
  }

  void Join(NodeIndex node, NodeIndex owner) {
    const NodeIndex root = RootOf(owner);
    owners_[IndexOf(RootOf(node))] = root;
  }

 private:
  std::vector<NodeIndex> owners_;
};

/// Returns whether each node is rigged.
std::vector<bool> JoinRiggedNodes(const SourceModel& model, const ObjectGraph& graph, Ownership& owners) {
  std::vector<bool> moves = FindMovingNodes(model);
  std::vector<bool> is_rigged = moves;
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    if (!node.parent) continue;
    const std::size_t parent = IndexOf(*node.parent);
    // The empty node above a root bone is its armature.
    const bool is_root_bone =
        node.role == NodeRole::kJoint && graph.nodes[parent].surfaces.empty() && !node.object.is_instanced;
    if (moves[parent] || is_root_bone) owners.Join(static_cast<NodeIndex>(i), *node.parent);
    moves[i] = moves[i] || moves[parent];
  }
  for (const SourceSurface& source : model.surfaces) {
    if (source.IsDeformed()) is_rigged[IndexOf(source.node)] = true;
    if (!source.skin) continue;
    const std::vector<NodeIndex>& joints = model.skins[static_cast<std::size_t>(*source.skin)].joints;
    for (const NodeIndex joint : joints) owners.Join(joint, joints.front());
    if (!joints.empty()) owners.Join(source.node, joints.front());
  }
  return is_rigged;
}

void FindObjects(const SourceModel& model, ObjectGraph& graph) {
  Ownership owners(model.nodes.size());
  const std::vector<bool> is_rigged = JoinRiggedNodes(model, graph, owners);
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    const auto index = static_cast<NodeIndex>(i);
    if (node.detail && (node.IsCoarse() || !graph.nodes[i].surfaces.empty()))
      owners.Join(index, node.detail->finest);
    if (node.collider && node.collider->owner) owners.Join(index, *node.collider->owner);
  }
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    graph.nodes[i].root = owners.RootOf(static_cast<NodeIndex>(i));
    ObjectGraph::Node& root = graph.nodes[IndexOf(graph.nodes[i].root)];
    root.members.push_back(static_cast<NodeIndex>(i));
    root.is_rigged = root.is_rigged || is_rigged[i];
  }
}

void FindInstances(const SourceModel& model, ObjectGraph& graph) {
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const SourceNode& source = model.nodes[i];
    ObjectGraph::Node& node = graph.nodes[i];
    node.placement = LocalTransformOf(source);
    if (source.parent && source.object.is_instanced && graph[*source.parent].is_prefab) {
      node.instance = source.parent;
    } else if (source.parent) {
      node.instance = graph[*source.parent].instance;
      node.placement = graph[*source.parent].placement * node.placement;
    }
    node.is_prefab = !source.object.collection.empty() && node.members.size() == 1 && !node.is_rigged &&
                     !ShearOf(graph.ActorAt(static_cast<NodeIndex>(i)));
  }
}

}  // namespace

ObjectGraph ObjectGraph::Of(const SourceModel& model) {
  ObjectGraph graph{std::vector<Node>(model.nodes.size()), model.space,
                    model.mesh_space.value_or(model.space)};
  for (std::size_t i = 0; i < model.surfaces.size(); ++i)
    model.surfaces[i].ForEachUse([&](const SurfaceUse& use) {
      graph.nodes[IndexOf(use.node)].surfaces.push_back({i, use.offset});
    });
  for (std::size_t i = 0; i < model.collider_surfaces.size(); ++i) {
    model.collider_surfaces[i].ForEachUse([&](const SurfaceUse& use) {
      graph.nodes[IndexOf(use.node)].collider_surfaces.push_back({i, use.offset});
    });
  }
  FindObjects(model, graph);
  FindInstances(model, graph);
  return graph;
}

Affine ObjectGraph::WithinRoot(NodeIndex node) const {
  const NodeIndex root = (*this)[node].root;
  return node == root ? Affine()
                      : (*this)[root].placement.Inverse().value_or(Affine()) * (*this)[node].placement;
}

Affine ObjectGraph::ActorAt(NodeIndex node, const Affine& within) const {
  return SpaceAround(node) * (*this)[node].placement * within * mesh_space.Inverse().value_or(Affine());
}

std::optional<Affine> ShearOf(const Affine& transform) {
  // A corner a metre from the origin moves by less than a tenth of a millimetre.
  constexpr double kNegligible = 1e-4;
  const std::optional<Affine> back =
      FitsFloat(transform) ? ToAffine(Decompose(transform)).Inverse() : std::nullopt;
  if (!back) return std::nullopt;
  const Vector x = Normalized(transform.x);
  const Vector y = Normalized(transform.y);
  const Vector z = Normalized(transform.z);
  if (std::max({std::abs(Dot(x, y)), std::abs(Dot(y, z)), std::abs(Dot(z, x))}) < kNegligible)
    return std::nullopt;
  Affine rest = *back * transform;
  rest.origin = {};
  return rest;
}

}  // namespace galley::mesh
