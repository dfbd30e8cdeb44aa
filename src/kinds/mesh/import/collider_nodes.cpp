#include "kinds/mesh/import/collider_nodes.h"

#include "kinds/mesh/import/instancing.h"
#include "kinds/mesh/import/node_names.h"
#include "kinds/mesh/import/rig.h"

namespace galley::mesh {
namespace {

constexpr Omission kEmptyColliders{
    Omission::Weight::kWarning,
    "these nodes are named as collision shapes, but have no triangles to give one",
    "model each shape as a mesh"};

class OwnerFinder {
 public:
  OwnerFinder(const SourceModel& model, std::vector<bool> has_surfaces)
      : nodes_(model.nodes),
        worlds_(WorldTransforms(model)),
        is_mesh_(std::move(has_surfaces)),
        instance_of_(nodes_.size()),
        mesh_above_(nodes_.size()) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const SourceNode& node = nodes_[i];
      is_mesh_[i] =
          !node.IsOnlyCollider() && (is_mesh_[i] || (node.detail && IndexOf(node.detail->finest) == i));
      if (node.parent) {
        const std::size_t parent = IndexOf(*node.parent);
        instance_of_[i] = node.object.is_instanced ? node.parent : instance_of_[parent];
        mesh_above_[i] = is_mesh_[parent] ? node.parent : mesh_above_[parent];
      }
      if (!is_mesh_[i] || node.IsCoarse()) continue;
      const NodeName name = NodeName::Parse(node.name);
      for (const std::string_view stem : {name.stem, name.original})
        Add({instance_of_[i], stem}, name.copy, static_cast<NodeIndex>(i));
    }
  }

  /// That is the mesh that the collider's name gives, or else the one that it hangs from.
  std::optional<NodeIndex> OwnerOf(std::size_t collider) const {
    const NodeName name = NodeName::Parse(nodes_[collider].name);
    const std::optional<NodeIndex> above = mesh_above_[collider];
    if (!name.fit) return above;
    for (const std::string_view stem : {name.stem, WithoutNumber(name.stem)}) {
      if (above && NodeName::Parse(nodes_[IndexOf(*above)].name).stem == stem) return above;
      // Godot's suffix follows a name of the node's own, which need not be that of a mesh.
      const auto found = namesakes_.find({instance_of_[collider], stem});
      if (found != namesakes_.end() && (name.names_owner || !above))
        return Choose(found->second, collider, name.copy);
    }
    return above;
  }

 private:
  /// The instance of a collection that a node is in, and the stem of its name.
  using Key = std::pair<std::optional<NodeIndex>, std::string_view>;

  struct Namesakes {
    std::vector<NodeIndex> nodes;
    std::multimap<std::optional<NodeIndex>, NodeIndex> by_parent;
    std::map<std::string_view, NodeIndex> by_copy;
  };

  void Add(const Key& key, std::string_view copy, NodeIndex node) {
    Namesakes& namesakes = namesakes_[key];
    if (!namesakes.nodes.empty() && namesakes.nodes.back() == node) return;
    namesakes.nodes.push_back(node);
    namesakes.by_parent.emplace(nodes_[IndexOf(node)].parent, node);
    namesakes.by_copy.emplace(copy, node);
  }

  /// Prefers the collider's only sibling of that name, then the nearest, then the one with its copy's number.
  NodeIndex Choose(const Namesakes& namesakes, std::size_t collider, std::string_view copy) const {
    constexpr std::size_t kMostCompared = 512;
    const auto [first, last] = namesakes.by_parent.equal_range(nodes_[collider].parent);
    if (first != last && std::next(first) == last) return first->second;
    const auto numbered = namesakes.by_copy.find(copy);
    NodeIndex best = numbered != namesakes.by_copy.end() ? numbered->second : namesakes.nodes.front();
    const auto distance = [&](NodeIndex node) {
      return Length(worlds_[IndexOf(node)].origin - worlds_[collider].origin);
    };
    for (const NodeIndex node :
         std::span(namesakes.nodes).first(std::min(namesakes.nodes.size(), kMostCompared))) {
      if (distance(node) < distance(best) / 2) best = node;
    }
    return best;
  }

  const std::vector<SourceNode>& nodes_;
  std::vector<Affine> worlds_;
  std::vector<bool> is_mesh_;
  std::vector<std::optional<NodeIndex>> instance_of_;
  std::vector<std::optional<NodeIndex>> mesh_above_;
  std::map<Key, Namesakes> namesakes_;
};

}  // namespace

void FindColliders(SourceModel& model, Omissions& omissions) {
  const std::vector<bool> has_surfaces = NodesWithSurfaces(model);
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    SourceNode& node = model.nodes[i];
    const NodeName name = NodeName::Parse(node.name);
    if (!name.fit || node.collider) continue;
    if (has_surfaces[i]) {
      node.collider = {.fit = *name.fit,
                       .is_drawn = name.is_drawn,
                       .is_exact = name.names_owner || name.fit == collision::Fit::kMesh};
    } else if (node.role == NodeRole::kObject && !node.is_hidden) {
      omissions.Add(kEmptyColliders, LabelOf(node));
    }
  }
  if (std::ranges::none_of(model.nodes, &SourceNode::IsOnlyCollider)) return;
  const OwnerFinder finder(model, has_surfaces);
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    std::optional<NodeCollider>& collider = model.nodes[i].collider;
    if (!collider || collider->is_drawn) continue;
    if (!collider->owner) collider->owner = finder.OwnerOf(i);
    if (collider->owner) model.nodes[i].is_hidden = model.nodes[IndexOf(*collider->owner)].is_hidden;
  }
}

void SetCollidersApart(SourceModel& model) {
  const auto collides = [&](NodeIndex node) { return model.nodes[IndexOf(node)].collider.has_value(); };
  for (const SourceSurface& source : model.surfaces) {
    bool is_wanted = false;
    source.ForEachUse([&](const SurfaceUse& use) { is_wanted = is_wanted || collides(use.node); });
    if (!is_wanted) continue;
    model.collider_surfaces.push_back(
        {.surface = {.indices = source.surface.indices, .positions = source.surface.positions},
         .node = source.node,
         .material = source.material,
         .offset = source.offset,
         .place = source.place,
         .copies = source.copies});
  }
  KeepUses(model.collider_surfaces, collides);
  KeepUses(model.surfaces, [&](NodeIndex node) { return !model.nodes[IndexOf(node)].IsOnlyCollider(); });
  for (SourceNode& node : model.nodes) {
    if (node.IsOnlyCollider()) node.role = NodeRole::kOther;
  }
}

}  // namespace galley::mesh
