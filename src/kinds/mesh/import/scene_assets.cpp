#include "kinds/mesh/import/scene_assets.h"

#include "base/try.h"
#include "kinds/mesh/import/distinct_meshes.h"
#include "kinds/mesh/import/object_models.h"
#include "kinds/mesh/import/rig_assets.h"
#include "kinds/mesh/import/unique_names.h"

namespace galley::mesh {
namespace {

constexpr Omission kMovingMarkers{Omission::Weight::kNote,
                                  "these objects move and have no mesh, so they are placed where they rest",
                                  "move them in the game"};

constexpr Omission kPropertiesOfHelpers{
    Omission::Weight::kNote,
    "the custom properties of these levels of detail and collision shapes reach no actor",
    "put them on the object itself"};

/// A rigged object's actor has no uneven scale, since a joint could not undo one.
JointTransform ForRiggedObject(JointTransform transform) {
  const auto [least, most] = std::ranges::minmax(transform.scale);
  transform.scale.fill(least > 0 && most < least * 1.0001F ? transform.scale[0] : 1);
  return transform;
}

bool CastsShadow(const SourceNode& node) {
  // FBX has the switch among a mesh's properties.
  return node.object.casts_shadow &&
         std::ranges::none_of(node.properties, [](const CanonicalParameter& each) {
           return each.name == "Casts Shadows" && each.numbers == std::vector<float>{0};
         });
}

class SceneBuilder {
 public:
  SceneBuilder(const SourceModel& model, MeshAssets& assets, ImportContext& context, Omissions& omissions)
      : model_(model),
        graph_(ObjectGraph::Of(model)),
        tracks_(SortTracks(model, graph_)),
        assets_(assets),
        context_(context),
        omissions_(omissions) {}

  Result<placements::Placements> Build(bool includes_hidden) {
    scene_.collections.emplace_back();
    for (std::size_t i = 0; i < model_.nodes.size(); ++i) {
      if (context_.IsCancelled()) return Cancelled();
      const auto index = static_cast<NodeIndex>(i);
      const std::optional<NodeIndex> instance = graph_[index].instance;
      if (instance && !first_instances_.contains(*instance)) continue;
      if (model_.nodes[i].is_hidden && !includes_hidden && !HasGeometry(index)) continue;
      GALLEY_TRY(AddNode(index, instance ? first_instances_.at(*instance) : 0));
    }
    GALLEY_TRY(AddStillMeshes());
    for (const auto& [root, place] : rigged_) GALLEY_TRY(AddRiggedMesh(root, ObjectAt(place)));
    for (placements::Collection& collection : scene_.collections) GiveKeys(collection.objects);
    return std::move(scene_);
  }

 private:
  /// The index of a collection, and of an object in it.
  using Place = std::pair<std::size_t, std::size_t>;

  placements::Object& ObjectAt(Place place) { return scene_.collections[place.first].objects[place.second]; }

  /// Returns whether the node is the root of an object that has triangles or shapes.
  bool HasGeometry(NodeIndex root) const {
    return std::ranges::any_of(graph_[root].members, [&](NodeIndex member) {
      return !graph_[member].surfaces.empty() || model_.nodes[IndexOf(member)].collider;
    });
  }

  Result<Place> AddObject(NodeIndex index, std::size_t collection, const Affine& transform) {
    const SourceNode& node = model_.nodes[IndexOf(index)];
    GALLEY_TRY(CheckTransform(node, transform));
    std::vector<placements::Object>& objects = scene_.collections[collection].objects;
    objects.push_back({.name = node.name,
                       .transform = Decompose(transform),
                       .is_static = node.object.is_static,
                       .casts_shadow = CastsShadow(node),
                       .properties = node.properties});
    return Place{collection, objects.size() - 1};
  }

  Status AddNode(NodeIndex index, std::size_t collection) {
    const SourceNode& node = model_.nodes[IndexOf(index)];
    const bool has_geometry = HasGeometry(index);
    const bool has_component = (node.object.light || node.object.camera) && !node.IsCoarse();
    if (has_component) GALLEY_TRY(AddComponent(index, collection));
    if (has_component && tracks_.contains(graph_[index].root)) omissions_.Add(kMovingMarkers, LabelOf(node));
    if (graph_[index].root != index) {
      ReportLostProperties(index);
      return {};
    }
    if (has_geometry && !graph_[index].is_rigged) return AddStillObject(index, collection);
    if (!has_geometry && (has_component || node.role == NodeRole::kOther)) return {};

    GALLEY_ASSIGN(const Place place, AddObject(index, collection, graph_.ActorAt(index)));
    if (has_geometry) {
      rigged_.emplace_back(index, place);
    } else if (graph_[index].is_prefab) {
      ObjectAt(place).body = {placements::BodyKind::kPrefab, node.object.collection};
      if (!collection_names_.insert(node.object.collection).second) return {};
      first_instances_.emplace(index, scene_.collections.size());
      scene_.collections.push_back({node.object.collection});
    } else if (graph_[index].is_rigged && tracks_.contains(index)) {
      omissions_.Add(kMovingMarkers, LabelOf(node));
    }
    return {};
  }

  /// An actor has the custom properties of the root of its object. Tools often give the others the same keys.
  void ReportLostProperties(NodeIndex member) {
    const SourceNode& node = model_.nodes[IndexOf(member)];
    const std::vector<CanonicalParameter>& kept = model_.nodes[IndexOf(graph_[member].root)].properties;
    const auto is_lost = [&](const CanonicalParameter& property) {
      return std::ranges::count(kept, property.name, &CanonicalParameter::name) == 0;
    };
    if (!graph_[graph_[member].root].is_rigged && std::ranges::any_of(node.properties, is_lost))
      omissions_.Add(kPropertiesOfHelpers, LabelOf(node));
  }

  Status AddComponent(NodeIndex index, std::size_t collection) {
    const NodeObject& object = model_.nodes[IndexOf(index)].object;
    const double unit = Length(graph_.mesh_space.x);
    const Affine aim = graph_.mesh_space * object.aim * Affine::Scaling(1 / unit);
    GALLEY_ASSIGN(const Place place, AddObject(index, collection, graph_.ActorAt(index) * aim));
    const auto to_metres = [](double metres_per_unit, std::initializer_list<float*> lengths) {
      for (float* length : lengths)
        *length = static_cast<float>(std::clamp(*length * metres_per_unit, 0.0, 1e30));
    };
    if (auto& light = ObjectAt(place).light = object.light) {
      to_metres(unit, {&light->range, &light->size.front(), &light->size.back()});
      if (light->type != LightType::kSun) to_metres(unit, {&light->radius});
    }
    if (auto& camera = ObjectAt(place).camera = object.camera) {
      to_metres(unit, {&camera->height});
      // Clip distances are in the file's units, even where its root nodes undo those.
      to_metres(Length(graph_.file_space.x), {&camera->clip_start, &camera->clip_end});
    }
    return {};
  }

  Status AddStillObject(NodeIndex root, std::size_t collection) {
    const std::vector<Affine>& instances = model_.nodes[IndexOf(root)].instances;
    const Affine once;
    for (const Affine& instance : instances.empty() ? std::span(&once, 1) : std::span(instances)) {
      const Affine transform = graph_.ActorAt(root, instance);
      GALLEY_ASSIGN(still_places_.emplace_back(), AddObject(root, collection, transform));
      still_uses_.push_back({root, ShearOf(transform)});
    }
    return {};
  }

  std::string FreeName(const std::string& wanted) {
    return assets_.FreeName(UniqueNames({wanted}, "mesh").front());
  }

  Status AddStillMeshes() {
    for (const DistinctMesh& distinct : FindDistinctMeshes(model_, graph_, still_uses_, omissions_)) {
      if (context_.IsCancelled()) return Cancelled();
      const std::string name = FreeName(distinct.name);
      SourceModel object = StillObject(model_, graph_, still_uses_[distinct.uses.front()], name);
      const Rig no_rig{.joint_of_node = std::vector<std::optional<std::uint32_t>>(object.nodes.size())};
      GALLEY_ASSIGN(AssembledMesh mesh,
                    AssembleMesh(std::move(object), no_rig, assets_.SlotNames(), omissions_));
      GALLEY_ASSIGN(const std::optional<placements::Body> body,
                    assets_.Add(name, std::move(mesh), std::nullopt));
      for (const std::size_t use : distinct.uses) ObjectAt(still_places_[use]).body = body;
    }
    return {};
  }

  Status AddRiggedMesh(NodeIndex root, placements::Object& placed) {
    placed.transform = ForRiggedObject(placed.transform);
    SourceModel object = RiggedObject(model_, graph_, root, ToAffine(placed.transform), tracks_);
    GALLEY_ASSIGN(Rig rig, BuildRig(object));
    GALLEY_ASSIGN(AssembledMesh mesh, AssembleMesh(std::move(object), rig, assets_.SlotNames(), omissions_));
    MeasureMorphs(mesh.mesh, rig.skeleton.weights);
    const std::string name = FreeName(placed.name);
    GALLEY_ASSIGN(placed.body,
                  assets_.Add(name, std::move(mesh), Reference{.kind = Kind(kSkeletonKind), .name = name}));
    if (rig.IsEmpty()) return {};
    placed.is_static = false;
    AddObjectRig(context_, name, std::move(rig));
    return {};
  }

  static void GiveKeys(std::vector<placements::Object>& objects) {
    std::vector<std::string> names;
    names.reserve(objects.size());
    for (const placements::Object& object : objects) names.push_back(object.name);
    names = UniqueNames(std::move(names), "object");
    for (std::size_t i = 0; i < objects.size(); ++i) objects[i].key = std::move(names[i]);
  }

  const SourceModel& model_;
  const ObjectGraph graph_;
  const TracksByObject tracks_;
  MeshAssets& assets_;
  ImportContext& context_;
  Omissions& omissions_;

  placements::Placements scene_;
  std::set<std::string> collection_names_;

  /// The first instance of each collection stands for all. This has the index of its collection.
  std::map<NodeIndex, std::size_t> first_instances_;
  std::vector<MeshUse> still_uses_;
  std::vector<Place> still_places_;  ///< Where the object of each of `still_uses_` is.
  std::vector<std::pair<NodeIndex, Place>> rigged_;
};

}  // namespace

Result<placements::Placements> AddSceneAssets(const SourceModel& model, bool includes_hidden,
                                              MeshAssets& assets, ImportContext& context,
                                              Omissions& omissions) {
  return SceneBuilder(model, assets, context, omissions).Build(includes_hidden);
}

}  // namespace galley::mesh
