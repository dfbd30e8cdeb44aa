#include "kinds/mesh/import/object_models.h"

#include <set>

#include "kinds/mesh/import/node_names.h"

namespace galley::mesh {
namespace {

/// Copies nodes and their surfaces to another model, and renumbers what they refer to.
class ObjectCopier {
 public:
  ObjectCopier(const SourceModel& model, const ObjectGraph& graph, const Affine& space)
      : model_(model),
        graph_(graph),
        copy_{.space = space, .variants = model.variants, .properties = model.properties} {}

  /// Makes room for a node. Every node needs that before any is copied, since one may refer to a later one.
  void Reserve(std::optional<NodeIndex> node) {
    if (node) places_.emplace(*node, static_cast<NodeIndex>(copy_.nodes.size()));
    copy_.nodes.push_back({.role = NodeRole::kOther});
  }

  SourceNode& At(NodeIndex node) { return copy_.nodes[IndexOf(places_.at(node))]; }
  SourceModel& Model() { return copy_; }

  std::optional<NodeIndex> PlaceOf(std::optional<NodeIndex> node) const {
    const auto found = node ? places_.find(*node) : places_.end();
    return found != places_.end() ? std::optional(found->second) : std::nullopt;
  }

  /// Copies a node with its surfaces. Its parent is left to the caller.
  SourceNode& Copy(NodeIndex index) {
    const SourceNode& source = model_.nodes[IndexOf(index)];
    SourceNode& node = At(index) = source;
    const std::optional<NodeIndex> finest = source.detail ? PlaceOf(source.detail->finest) : std::nullopt;
    node.detail = finest ? std::optional(NodeDetail{*finest, source.detail.value().level}) : std::nullopt;
    if (node.collider) node.collider->owner = PlaceOf(node.collider->owner);
    CopyDrawnSurfaces(index, places_.at(index));
    CopyColliderSurfaces(index, places_.at(index));
    return node;
  }

  /// Adds a node of another object as a level of detail of the first node.
  SourceNode& BorrowLevel(NodeIndex index) {
    CopyDrawnSurfaces(index, static_cast<NodeIndex>(copy_.nodes.size()));
    SourceNode& node = copy_.nodes.emplace_back(model_.nodes[IndexOf(index)]);
    node.detail = NodeDetail{.level = node.detail.value().level};
    node.collider.reset();
    return node;
  }

  /// Adds a node of another object as a collider of the first node. It is not drawn, even if it is there.
  SourceNode& BorrowCollider(NodeIndex index) {
    CopyColliderSurfaces(index, static_cast<NodeIndex>(copy_.nodes.size()));
    const SourceNode& source = model_.nodes[IndexOf(index)];
    NodeCollider collider = source.collider.value();
    collider.is_drawn = false;
    collider.owner = NodeIndex{0};
    return copy_.nodes.emplace_back(SourceNode{.name = source.name,
                                               .role = NodeRole::kOther,
                                               .place = source.place,
                                               .collider = std::move(collider)});
  }

  std::uint32_t MorphTargetOf(std::uint32_t target) {
    const auto [known, is_new] = targets_.try_emplace(target, static_cast<std::uint32_t>(targets_.size()));
    if (is_new) {
      SourceMorphTarget& added = copy_.morph_targets.emplace_back(model_.morph_targets[target]);
      added.node = places_.at(added.node);
    }
    return known->second;
  }

 private:
  void CopyDrawnSurfaces(NodeIndex from, NodeIndex to) {
    for (const UsedSurface& use : graph_[from].surfaces)
      CopySurface(model_.surfaces[use.index], use, to, copy_.surfaces);
  }

  void CopyColliderSurfaces(NodeIndex from, NodeIndex to) {
    for (const UsedSurface& use : graph_[from].collider_surfaces)
      CopySurface(model_.collider_surfaces[use.index], use, to, copy_.collider_surfaces);
  }

  void CopySurface(const SourceSurface& source, const UsedSurface& use, NodeIndex node,
                   std::vector<SourceSurface>& to) {
    SourceSurface& surface =
        to.emplace_back(SourceSurface{source.surface, node, source.material, use.offset, std::nullopt,
                                      source.influences, source.place, source.variant_materials});
    for (MorphDeltas& morph : surface.surface.morphs) morph.target = MorphTargetOf(morph.target);
    if (!source.skin) return;
    const auto [known, is_new] = skins_.try_emplace(*source.skin, static_cast<SkinIndex>(skins_.size()));
    surface.skin = known->second;
    if (!is_new) return;
    for (NodeIndex& joint :
         copy_.skins.emplace_back(model_.skins[static_cast<std::size_t>(*source.skin)]).joints)
      joint = places_.at(joint);
  }

  const SourceModel& model_;
  const ObjectGraph& graph_;
  SourceModel copy_;
  std::map<NodeIndex, NodeIndex> places_;
  std::map<SkinIndex, SkinIndex> skins_;
  std::map<std::uint32_t, std::uint32_t> targets_;
};

}  // namespace

SourceModel StillObject(const SourceModel& model, const ObjectGraph& graph, const MeshUse& use,
                        const std::string& name) {
  ObjectCopier copier(model, graph, graph.mesh_space);
  copier.Reserve(use.root);
  for (const NodeIndex member : graph[use.root].members) {
    if (member != use.root) copier.Reserve(member);
  }
  const auto hang_from_root = [&](SourceNode& node, NodeIndex source) {
    node.properties.clear();
    node.parent = NodeIndex{0};
    node.local = graph.WithinRoot(source);
    // Whichever copy stands for the mesh, its parts and shapes have the same names.
    node.name = std::string(NodeName::Parse(node.name).original);
  };
  for (const NodeIndex member : graph[use.root].members) hang_from_root(copier.Copy(member), member);
  if (use.lender_of_levels) {
    copier.At(use.root).detail = NodeDetail();
    for (const NodeIndex member : graph[*use.lender_of_levels].members) {
      if (model.nodes[IndexOf(member)].IsCoarse()) hang_from_root(copier.BorrowLevel(member), member);
    }
  }
  if (use.lender_of_colliders) {
    for (const NodeIndex member : graph[*use.lender_of_colliders].members) {
      if (model.nodes[IndexOf(member)].collider) hang_from_root(copier.BorrowCollider(member), member);
    }
  }
  SourceNode& top = copier.At(use.root);
  top.name = name;
  top.parent.reset();
  top.instances.clear();
  top.local = graph.mesh_space.Inverse().value_or(Affine()) * use.shear.value_or(Affine()) * graph.mesh_space;
  return std::move(copier.Model());
}

TracksByObject SortTracks(const SourceModel& model, const ObjectGraph& graph) {
  TracksByObject tracks;
  for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
    for (const Track& track : model.clips[clip].tracks) {
      const NodeIndex node = track.channel == TrackChannel::kWeight ? model.morph_targets[track.target].node
                                                                    : static_cast<NodeIndex>(track.target);
      tracks[graph[node].root][clip].push_back(&track);
    }
  }
  return tracks;
}

SourceModel RiggedObject(const SourceModel& model, const ObjectGraph& graph, NodeIndex root,
                         const Affine& actor, const TracksByObject& tracks) {
  // The clips move each node within its parent, so the nodes above the object stay as joints that hold still.
  std::set<NodeIndex> nodes;
  for (const NodeIndex member : graph[root].members) {
    std::optional<NodeIndex> node = member;
    while (node && node != graph[root].instance && nodes.insert(*node).second)
      node = model.nodes[IndexOf(*node)].parent;
  }
  const Affine& space = graph.SpaceAround(root);
  ObjectCopier copier(model, graph, space);
  copier.Reserve(std::nullopt);
  for (const NodeIndex node : nodes) copier.Reserve(node);
  copier.Model().nodes.front().name = "origin";
  copier.Model().nodes.front().local = (actor * space).Inverse().value_or(Affine()) * space;
  for (const NodeIndex index : nodes) {
    const SourceNode& source = model.nodes[IndexOf(index)];
    SourceNode& node = graph[index].root == root ? copier.Copy(index) : copier.At(index);
    node.name = source.name;
    node.local = source.local;
    node.parent = copier.PlaceOf(source.parent).value_or(NodeIndex{0});
  }
  const auto own = tracks.find(root);
  if (own == tracks.end()) return std::move(copier.Model());
  for (const auto& [index, list] : own->second) {
    SourceClip clip{model.clips[index].name, model.clips[index].duration};
    for (const Track* track : list) {
      std::uint32_t& target = clip.tracks.emplace_back(*track).target;
      target = track->channel == TrackChannel::kWeight
                   ? copier.MorphTargetOf(target)
                   : static_cast<std::uint32_t>(copier.PlaceOf(static_cast<NodeIndex>(target)).value());
    }
    copier.Model().clips.push_back(std::move(clip));
  }
  return std::move(copier.Model());
}

}  // namespace galley::mesh
