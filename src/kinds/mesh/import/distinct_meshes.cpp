#include "kinds/mesh/import/distinct_meshes.h"

#include <fmt/core.h>

#include <numeric>

#include "kinds/mesh/import/instancing.h"
#include "kinds/mesh/import/node_names.h"

namespace galley::mesh {
namespace {

/// Describes an object's triangles, or what else it has. The transforms carry rounding, and the rest is
/// exact.
struct Likeness {
  std::vector<std::pair<Hash, Affine>> items;  ///< Sorted by hash.

  Hash Exact() const {
    Packer packer;
    for (const auto& [hash, transform] : items) packer(hash);
    return Hash::Of(packer.Writer().View());
  }

  bool IsNear(const Likeness& other) const {
    return std::ranges::equal(items, other.items, [](const auto& a, const auto& b) {
      const auto is_near = [](Vector u, Vector v, double slack) {
        return Length(u - v) <= slack + 1e-4 * Length(u);
      };
      const Affine& p = a.second;
      const Affine& q = b.second;
      // Floats a kilometre from the origin are a tenth of a millimetre apart.
      return a.first == b.first && is_near(p.x, q.x, 0) && is_near(p.y, q.y, 0) && is_near(p.z, q.z, 0) &&
             is_near(p.origin, q.origin, 5e-4);
    });
  }
};

struct MeshCandidate {
  Likeness body;
  Likeness extras;
  DistinctMesh mesh;
};

class MeshSorter {
 public:
  MeshSorter(const SourceModel& model, const ObjectGraph& graph) : model_(model), graph_(graph) {
    std::ranges::transform(model.surfaces, std::back_inserter(drawn_), ContentOf);
    std::ranges::transform(model.collider_surfaces, std::back_inserter(colliding_), ContentOf);
  }

  MeshCandidate Describe(const MeshUse& use) const {
    MeshCandidate candidate;
    const Affine to_mesh = use.shear.value_or(Affine()) * graph_.mesh_space;
    const Affine to_root = graph_[use.root].placement.Inverse().value_or(Affine());
    for (const NodeIndex member : graph_[use.root].members) {
      const SourceNode& node = model_.nodes[IndexOf(member)];
      const Affine frame = member == use.root ? to_mesh : to_mesh * to_root * graph_[member].placement;
      const std::uint32_t level = node.detail.value_or(NodeDetail()).level;
      for (const UsedSurface& surface : graph_[member].surfaces)
        (level == 0 ? candidate.body : candidate.extras)
            .items.emplace_back(HashOfPacked(drawn_[surface.index], level), frame * surface.offset);
      if (!node.collider) continue;
      const Hash shape = HashOfPacked(node.collider->fit, node.collider->is_exact, node.collider->is_trigger,
                                      node.collider->points);
      candidate.extras.items.emplace_back(shape, frame);
      for (const UsedSurface& surface : graph_[member].collider_surfaces)
        candidate.extras.items.emplace_back(HashOfPacked(colliding_[surface.index], shape),
                                            frame * surface.offset);
    }
    for (Likeness* each : {&candidate.body, &candidate.extras})
      std::ranges::stable_sort(each->items, {}, [](const auto& item) { return item.first; });
    return candidate;
  }

 private:
  const SourceModel& model_;
  const ObjectGraph& graph_;
  std::vector<Hash> drawn_;
  std::vector<Hash> colliding_;
};

/// Returns the first of the latest candidates that `wanted` is a copy of. Looking at only so many keeps a
/// scene with thousands of differently sheared copies from taking quadratic time.
MeshCandidate* FindOriginal(std::vector<MeshCandidate>& known, const MeshCandidate& wanted,
                            bool takes_any_extras) {
  constexpr std::size_t kMostCompared = 64;
  for (MeshCandidate& each : std::span(known).last(std::min(known.size(), kMostCompared))) {
    if (each.body.IsNear(wanted.body) && (takes_any_extras || each.extras.IsNear(wanted.extras)))
      return &each;
  }
  return nullptr;
}

std::string NameOfMesh(const SourceNode& root) {
  const std::string& name = root.object.mesh_name.empty() ? root.name : root.object.mesh_name;
  const NodeName parsed = NodeName::Parse(name);
  return root.detail && parsed.level && !parsed.stem.empty() ? fmt::format("{}{}", parsed.stem, parsed.copy)
                                                             : name;
}

}  // namespace

std::vector<DistinctMesh> FindDistinctMeshes(const SourceModel& model, const ObjectGraph& graph,
                                             std::span<const MeshUse> uses) {
  const auto node_of = [&](std::size_t use) -> const SourceNode& {
    return model.nodes[IndexOf(uses[use].root)];
  };
  const MeshSorter sorter(model, graph);
  std::vector<MeshCandidate> described;
  described.reserve(uses.size());
  for (const MeshUse& use : uses) described.push_back(sorter.Describe(use));

  // The object that gives a mesh its plain name is one with no shear, with extras, and first by name.
  std::vector<std::size_t> order(uses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t use) {
    return std::tuple(uses[use].shear.has_value(), described[use].extras.items.empty(),
                      std::string_view(node_of(use).name));
  });

  std::map<std::pair<std::string_view, Hash>, std::vector<MeshCandidate>> families;
  std::map<std::string_view, std::size_t> count_of_name;
  for (const std::size_t use : order) {
    MeshCandidate& candidate = described[use];
    const SourceNode& node = node_of(use);
    const Hash exact = candidate.body.items.empty() ? candidate.extras.Exact() : candidate.body.Exact();
    std::vector<MeshCandidate>& family = families[{node.object.mesh_name, exact}];
    if (MeshCandidate* original = FindOriginal(family, candidate, candidate.extras.items.empty())) {
      original->mesh.uses.push_back(use);
      continue;
    }
    // Modifiers, or materials on the object, make several meshes of one.
    const bool is_variant = !node.object.mesh_name.empty() && count_of_name[node.object.mesh_name]++ > 0;
    candidate.mesh = {is_variant ? fmt::format("{} ({})", NameOfMesh(node), node.name) : NameOfMesh(node),
                      {use}};
    family.push_back(std::move(candidate));
  }
  std::vector<DistinctMesh> meshes;
  for (auto& [key, family] : families) {
    for (MeshCandidate& candidate : family) meshes.push_back(std::move(candidate.mesh));
  }
  // Meshes of one name get their ordinals in this order, which editing their triangles must not change.
  std::ranges::sort(meshes, {}, [&](const DistinctMesh& mesh) {
    return std::tuple(std::string_view(mesh.name), std::string_view(node_of(mesh.uses.front()).name),
                      mesh.uses.front());
  });
  return meshes;
}

}  // namespace galley::mesh
