#include "kinds/mesh/import/distinct_meshes.h"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "kinds/mesh/import/instancing.h"
#include "kinds/mesh/import/node_names.h"

namespace galley::mesh {
namespace {

constexpr Omission kAlteredCopies{Omission::Weight::kWarning,
                                  "these copies have other triangles than the copy that has collision "
                                  "shapes, so they do not get its shapes",
                                  "give each its own shapes, or set collision_of for its mesh"};

/// Looking at only so many candidates keeps a scene with thousands of differently sheared copies from taking
/// quadratic time.
constexpr std::size_t kMostCandidates = 64;

/// A fingerprint of some pieces of an object, such as its colliders. Hashes must be equal to match, and
/// transforms only near, since they carry rounding.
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

/// The fingerprints by which two objects are compared, in the space of each object's root.
struct Description {
  Likeness triangles;  ///< The body, with no regard to materials and attributes.
  Likeness body;
  Likeness levels;
  Likeness colliders;
  Likeness shear;

  bool IsNear(const Description& other) const {
    return shear.IsNear(other.shear) && body.IsNear(other.body) && levels.IsNear(other.levels) &&
           colliders.IsNear(other.colliders);
  }
};

class ObjectDescriber {
 public:
  ObjectDescriber(const SourceModel& model, const ObjectGraph& graph) : model_(model), graph_(graph) {
    std::ranges::transform(model.surfaces, std::back_inserter(drawn_), ContentOf);
    std::ranges::transform(model.surfaces, std::back_inserter(triangles_), TrianglesOf);
    std::ranges::transform(model.collider_surfaces, std::back_inserter(colliding_), ContentOf);
  }

  Description Describe(const MeshUse& use) const {
    Description object;
    object.shear.items.emplace_back(Hash(), use.shear.value_or(Affine()));
    for (const NodeIndex member : graph_[use.root].members) {
      const SourceNode& node = model_.nodes[IndexOf(member)];
      const Affine frame = graph_.mesh_space * graph_.WithinRoot(member);
      const std::uint32_t level = node.detail.value_or(NodeDetail()).level;
      for (const UsedSurface& surface : graph_[member].surfaces) {
        (level == 0 ? object.body : object.levels)
            .items.emplace_back(HashOfPacked(drawn_[surface.index], level), frame * surface.offset);
        if (level == 0)
          object.triangles.items.emplace_back(triangles_[surface.index], frame * surface.offset);
      }
      if (!node.collider) continue;
      const Hash shape = HashOfPacked(node.collider->fit, node.collider->is_exact, node.collider->is_trigger,
                                      node.collider->points);
      object.colliders.items.emplace_back(shape, frame);
      for (const UsedSurface& surface : graph_[member].collider_surfaces)
        object.colliders.items.emplace_back(HashOfPacked(colliding_[surface.index], shape),
                                            frame * surface.offset);
    }
    for (Likeness* each : {&object.triangles, &object.body, &object.levels, &object.colliders})
      std::ranges::stable_sort(each->items, {}, [](const auto& item) { return item.first; });
    return object;
  }

 private:
  static Hash TrianglesOf(const SourceSurface& source) {
    return HashOfPacked(Hash::Of(BytesOf(source.surface.indices)),
                        Hash::Of(BytesOf(source.surface.positions)));
  }

  const SourceModel& model_;
  const ObjectGraph& graph_;
  std::vector<Hash> drawn_;
  std::vector<Hash> triangles_;
  std::vector<Hash> colliding_;
};

std::string NameOfMesh(const SourceNode& root) {
  const std::string& name = root.object.mesh_name.empty() ? root.name : root.object.mesh_name;
  const NodeName parsed = NodeName::Parse(name);
  return root.detail && parsed.level && !parsed.stem.empty() ? fmt::format("{}{}", parsed.stem, parsed.copy)
                                                             : name;
}

class MeshSorter {
 public:
  MeshSorter(const SourceModel& model, const ObjectGraph& graph, std::span<MeshUse> uses)
      : model_(model), uses_(uses), order_(uses.size()) {
    const ObjectDescriber describer(model, graph);
    objects_.reserve(uses.size());
    for (const MeshUse& use : uses) objects_.push_back(describer.Describe(use));
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](std::size_t use) {
      const Description& object = objects_[use];
      return std::tuple(NodeOf(use).object.alters_mesh, uses[use].shear.has_value(),
                        object.levels.items.empty(), object.colliders.items.empty(),
                        std::string_view(NodeOf(use).name));
    });
  }

  /// An object whose member `lent` is empty takes that member from the first object that has it and whose
  /// member `needed` matches its own. `lender` records which object that was.
  void Lend(Likeness Description::*lent, Likeness Description::*needed,
            std::optional<NodeIndex> MeshUse::*lender) {
    std::map<Family, std::vector<std::size_t>> lenders;
    for (const std::size_t use : order_) {
      if ((objects_[use].*lent).items.empty() || (objects_[use].*needed).items.empty()) continue;
      std::vector<std::size_t>& family = lenders[FamilyOf(use, objects_[use].*needed)];
      if (family.size() < kMostCandidates) family.push_back(use);
    }
    for (std::size_t use = 0; use < uses_.size() && !lenders.empty(); ++use) {
      Description& object = objects_[use];
      const auto family = lenders.find(FamilyOf(use, object.*needed));
      if (!(object.*lent).items.empty() || family == lenders.end()) continue;
      const auto found = std::ranges::find_if(
          family->second, [&](std::size_t each) { return (objects_[each].*needed).IsNear(object.*needed); });
      if (found == family->second.end()) continue;
      object.*lent = objects_[*found].*lent;
      uses_[use].*lender = uses_[*found].root;
    }
  }

  void ReportCopiesWithoutColliders(Omissions& omissions) const {
    std::set<std::string_view> with_colliders;
    for (const std::size_t use : order_) {
      const std::string& name = NodeOf(use).object.mesh_name;
      if (!name.empty() && !objects_[use].colliders.items.empty() && !objects_[use].body.items.empty())
        with_colliders.insert(name);
    }
    for (const std::size_t use : order_) {
      if (objects_[use].colliders.items.empty() && with_colliders.contains(NodeOf(use).object.mesh_name))
        omissions.Add(kAlteredCopies, LabelOf(NodeOf(use)));
    }
  }

  std::vector<DistinctMesh> Sort() const {
    std::vector<DistinctMesh> meshes;
    std::map<Family, std::vector<std::size_t>> meshes_of_family;
    std::map<std::string_view, std::size_t> count_of_name;
    for (const std::size_t use : order_) {
      const Description& object = objects_[use];
      std::vector<std::size_t>& family =
          meshes_of_family[FamilyOf(use, object.body.items.empty() ? object.colliders : object.body)];
      const std::span<const std::size_t> latest =
          std::span(family).last(std::min(family.size(), kMostCandidates));
      const auto original = std::ranges::find_if(
          latest, [&](std::size_t mesh) { return objects_[meshes[mesh].uses.front()].IsNear(object); });
      if (original != latest.end()) {
        meshes[*original].uses.push_back(use);
        continue;
      }
      // Modifiers, or materials on the object, make several meshes of one.
      const SourceNode& node = NodeOf(use);
      const bool is_variant = !node.object.mesh_name.empty() && count_of_name[node.object.mesh_name]++ > 0;
      family.push_back(meshes.size());
      meshes.push_back(
          {is_variant ? fmt::format("{} ({})", NameOfMesh(node), node.name) : NameOfMesh(node), {use}});
    }
    // Meshes of one name get their ordinals in this order, which editing their triangles must not change.
    std::ranges::sort(meshes, {}, [&](const DistinctMesh& mesh) {
      return std::tuple(std::string_view(mesh.name), std::string_view(NodeOf(mesh.uses.front()).name),
                        mesh.uses.front());
    });
    return meshes;
  }

 private:
  /// A mesh's name in the file, and the exact part of a likeness.
  using Family = std::pair<std::string_view, Hash>;

  const SourceNode& NodeOf(std::size_t use) const { return model_.nodes[IndexOf(uses_[use].root)]; }
  Family FamilyOf(std::size_t use, const Likeness& likeness) const {
    return {NodeOf(use).object.mesh_name, likeness.Exact()};
  }

  const SourceModel& model_;
  std::span<MeshUse> uses_;
  std::vector<Description> objects_;  ///< For each use.

  /// The first use of a mesh in this order gives it its plain name: one that shows it as it was modelled,
  /// that has levels and colliders of its own, and that is first by name.
  std::vector<std::size_t> order_;
};

}  // namespace

std::vector<DistinctMesh> FindDistinctMeshes(const SourceModel& model, const ObjectGraph& graph,
                                             std::span<MeshUse> uses, Omissions& omissions) {
  MeshSorter sorter(model, graph, uses);
  sorter.Lend(&Description::levels, &Description::body, &MeshUse::lender_of_levels);
  sorter.Lend(&Description::colliders, &Description::triangles, &MeshUse::lender_of_colliders);
  sorter.ReportCopiesWithoutColliders(omissions);
  return sorter.Sort();
}

}  // namespace galley::mesh
