// Hands the nodes, meshes and takes of an FBX file to the model builder.
#include "kinds/mesh/fbx/scene.h"

#include <fmt/core.h>

#include <cassert>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/fbx/clips.h"
#include "kinds/mesh/fbx/materials.h"
#include "kinds/mesh/fbx/meshes.h"
#include "kinds/mesh/fbx/objects.h"
#include "kinds/mesh/fbx/space.h"
#include "kinds/mesh/fbx/unread.h"
#include "kinds/mesh/fbx/user_properties.h"
#include "kinds/mesh/fbx/visibility.h"

namespace galley::mesh::fbx {
namespace {

constexpr Omission kKeysOfSkinnedMeshes{
    Omission::Weight::kWarning, "these meshes are skinned, so each follows its bones and not its own keys",
    "put those keys on the root bone instead"};
constexpr Omission kShearOfJoints{
    Omission::Weight::kWarning,
    "these joints are sheared by a parent's uneven scale, which one joint can only come near",
    "scale the parent evenly, turn off segment scale compensation, or export the takes together with the "
    "mesh"};
constexpr Omission kOuterJoints{Omission::Weight::kNote,
                                "these joints are sheared by a parent's uneven scale, so each gets a further "
                                "joint above it that undoes that scale",
                                "to do without those joints, scale the parent evenly"};
constexpr Omission kMutedKeys{Omission::Weight::kWarning,
                              "these channels are muted, and their keys are read all the same",
                              "delete the muted keys, or export with the animation baked"};
constexpr Omission kOtherKeys{
    Omission::Weight::kWarning,
    "a clip holds only transforms and blend shapes, so the keys of these properties are dropped",
    "have the game animate them"};

NodeRole RoleOf(const Object& object) {
  const std::string_view type = object.subtype;
  if (type == "LimbNode" || type == "Limb" || type == "Root") return NodeRole::kJoint;
  return type.starts_with("Camera") || type == "Light" || type.ends_with("KEffector") ? NodeRole::kOther
                                                                                      : NodeRole::kObject;
}

bool Varies(const Track& track) {
  const std::size_t size = ComponentsOf(track.channel);
  for (std::size_t i = size; i < track.values.size(); ++i) {
    if (std::abs(track.values[i] - track.values[i % size]) > 1e-4F * (1 + std::abs(track.values[i])))
      return true;
  }
  return false;
}

/// Returns the custom properties of a node, and then those of its mesh or its bone.
std::vector<CanonicalParameter> PropertiesOf(const Object& model) {
  std::vector<CanonicalParameter> properties;
  std::vector<const Object*> owners = {&model};
  for (const std::string_view type : {"Geometry", "NodeAttribute"})
    std::ranges::copy(model.Sources(type), std::back_inserter(owners));
  for (const Object* owner : owners) AddUserProperties(*owner, properties);
  // Only the game can act on these switches of a mesh.
  for (const Object* owner : owners) {
    for (const char* name : {"Primary Visibility", "Casts Shadows", "Receive Shadows"}) {
      if (owner->properties.Integer(name, 1) == 0 &&
          std::ranges::count(properties, name, &CanonicalParameter::name) == 0)
        properties.push_back({name, ParameterType::kFlag, {0}});
    }
  }
  return properties;
}

Status CheckDecimalPoints(const Document& document) {
  for (const Object& object : document.Objects()) {
    for (const Property& property : object.properties.Own()) {
      const bool has_three = property.type.starts_with("Lcl ") || property.type == "ColorRGB";
      if (has_three && property.count > 3 && object.record->syntax == Syntax::kText && !property.is_users)
        return Invalid(fmt::format("{}: its {} has decimal commas", object.Place(), ValidUtf8(property.name)),
                       kDecimalCommaHelp);
    }
  }
  return {};
}

class SceneReader {
 public:
  SceneReader(const Document& document, ImportContext& context)
      : document_(document), context_(context), model_(context), materials_(document, model_) {}

  Result<ModelRig> Read() {
    GALLEY_ASSIGN(const Affine space, ToCanonicalSpace(document_.Settings()));
    model_.SetSpace(space);
    GALLEY_ASSIGN(nodes_, ReadNodes(document_, context_));
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      nodes_[i].object->MarkAsUsed();
      first_node_of_.emplace(nodes_[i].object, i);
    }
    if (const std::optional<Affine> mesh_space = MeshSpaceOf(document_, nodes_, space))
      model_.SetMeshSpace(*mesh_space);
    GALLEY_ASSIGN(meshes_, ReadMeshes(document_, nodes_, model_, context_));
    GALLEY_ASSIGN(const std::vector<Take> takes, Take::ReadAll(document_));
    for (const MeshInstance& instance : meshes_.instances) {
      for (const Shape& shape : meshes_.meshes[instance.mesh].shapes) shapes_.push_back(&shape);
    }
    GALLEY_ASSIGN(SampledTakes sampled, PlaceNodesAndSample(takes));

    AddNodes(sampled, FindHiddenNodes(document_, nodes_));
    for (const MeshInstance& instance : meshes_.instances) {
      if (const Status added = AddInstance(instance); !added)
        return Within(nodes_[instance.node].object->Place(), added.GetError());
    }
    ReportKeysOfSkinnedMeshes(sampled.clips);
    ReportOtherKeys(takes);
    for (SourceClip& clip : sampled.clips) GALLEY_TRY(model_.AddClip(std::move(clip)));
    ReportUnread(document_, model_);
    return model_.Finish();
  }

 private:
  /// The children of an LOD group are its levels, in order.
  std::optional<NodeDetail> DetailOf(std::size_t node) {
    const std::optional<std::size_t> parent = nodes_[node].parent;
    if (!parent || nodes_[*parent].object->subtype != "LodGroup") return std::nullopt;
    const auto [last, is_first] = last_levels_.try_emplace(*parent, NodeDetail{places_[node].index});
    if (!is_first) ++last->second.level;
    return last->second;
  }

  LocalTransform RestOf(std::size_t node) const {
    return Evaluate(nodes_, node, [&](std::size_t each) { return nodes_[each].rest; });
  }

  /// A node that does not move keeps any shear in its matrix, but a joint has no matrix.
  bool IsShearedJoint(std::size_t node, const SampledTakes& sampled) const {
    const bool is_joint = sampled.is_animated[node] || RoleOf(*nodes_[node].object) == NodeRole::kJoint;
    return is_joint && (sampled.is_sheared[node] || RestOf(node).sheared);
  }

  /// Only sampling shows which joints are sheared, so a file that has any is sampled again, with two joints
  /// for each of them. A file with no mesh gets no further joints, because the character that plays its clips
  /// has none.
  Result<SampledTakes> PlaceNodesAndSample(std::span<const Take> takes) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) places_.push_back({static_cast<NodeIndex>(i)});
    GALLEY_ASSIGN(SampledTakes sampled, SampleTakes(document_, takes, nodes_, places_, shapes_));
    std::uint32_t next = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (IsShearedJoint(i, sampled)) {
        model_.Report(meshes_.instances.empty() ? kShearOfJoints : kOuterJoints, nodes_[i].object->name);
        if (!meshes_.instances.empty()) places_[i].outer = static_cast<NodeIndex>(next++);
      }
      places_[i].index = static_cast<NodeIndex>(next++);
    }
    if (next == nodes_.size()) return sampled;
    return SampleTakes(document_, takes, nodes_, places_, shapes_);
  }

  void AddNodes(const SampledTakes& sampled, const std::vector<bool>& is_hidden) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const Object& object = *nodes_[i].object;
      const LocalTransform local = RestOf(i);
      SourceNode added{.name = object.name,
                       .local = local.parts,
                       .role = RoleOf(object),
                       .place = object.Place(),
                       .is_hidden = is_hidden[i],
                       .properties = PropertiesOf(object),
                       .detail = DetailOf(i),
                       .object = ObjectOf(object, document_)};
      if (object.name.starts_with("Producer ") || object.subtype == "CameraSwitcher")
        added.properties.clear();
      if (const std::optional<std::size_t> parent = nodes_[i].parent) added.parent = places_[*parent].index;
      if (places_[i].outer) {
        added.parent = model_.AddNode({object.name + ".unscaled", added.parent, local.outer, NodeRole::kOther,
                                       added.place, is_hidden[i]});
        added.local = local.inner;
      } else if (local.sheared && !IsShearedJoint(i, sampled)) {
        added.local = *local.sheared;
      }
      [[maybe_unused]] const NodeIndex index = model_.AddNode(std::move(added));
      assert(index == places_[i].index);
    }
  }

  Result<std::optional<SkinIndex>> AddSkin(const Mesh& mesh, const Node& node) {
    if (mesh.skin.empty()) return std::optional<SkinIndex>();
    SourceSkin skin;
    for (const Cluster& cluster : mesh.skin) {
      const auto bone = first_node_of_.find(cluster.bone);
      if (bone == first_node_of_.end())
        return Invalid("its skin uses a bone that is not in the scene",
                       "export the skeleton together with the mesh");
      skin.joints.push_back(places_[bone->second].index);
      skin.inverse_binds.push_back(nodes_[bone->second].ToFrame() * cluster.to_bone * node.geometric);
    }
    return std::optional(model_.AddSkin(std::move(skin)));
  }

  /// Gives a surface its weights and its morph deltas. The mesh's shapes are the targets from `first_target`
  /// on.
  static void Deform(const Mesh& mesh, const PolygonSurface& polygons, std::uint32_t first_target,
                     SourceSurface& source) {
    const VerticesByPoint vertices(polygons);
    for (std::uint32_t joint = 0; joint < mesh.skin.size(); ++joint) {
      const Cluster& cluster = mesh.skin[joint];
      for (std::size_t i = 0; i < cluster.points.size(); ++i) {
        for (const std::uint32_t vertex : vertices.At(cluster.points[i]))
          source.influences.push_back({vertex, joint, cluster.weights[i]});
      }
    }
    for (std::uint32_t i = 0; i < mesh.shapes.size(); ++i) {
      MorphDeltas deltas = DeltasOf(mesh.shapes[i], source.surface, vertices);
      deltas.target = first_target + i;
      if (!deltas.positions.empty()) source.surface.morphs.push_back(std::move(deltas));
    }
  }

  Status AddInstance(const MeshInstance& instance) {
    const Node& node = nodes_[instance.node];
    const NodeIndex index = places_[instance.node].index;
    Mesh& mesh = meshes_.meshes[instance.mesh];
    if (mesh.geometry.polygons.has_points_or_lines) model_.WarnOfPointsAndLines();
    GALLEY_ASSIGN(const std::optional<SkinIndex> skin, AddSkin(mesh, node));
    const std::uint32_t first_target = morph_targets_;
    for (const Shape& shape : mesh.shapes)
      morph_targets_ = model_.AddMorphTarget({shape.name, index, shape.WeightAt(shape.rest_percent)}) + 1;

    const bool is_last = --mesh.instances == 0;
    for (PolygonSurface& polygons : mesh.geometry.polygons.surfaces) {
      const SurfaceUse use{index, node.ToFrame() * node.geometric};
      const std::size_t material =
          materials_.Get(*node.object, mesh.layers, mesh.geometry.looks[polygons.material]);
      if (const auto shared = shared_surfaces_.find({&polygons, material});
          shared != shared_surfaces_.end()) {
        model_.AddCopy(shared->second, use);
        continue;
      }
      if (polygons.surface.indices.empty()) continue;
      SourceSurface source{.surface = is_last ? std::move(polygons.surface) : Surface(polygons.surface),
                           .node = index,
                           .material = material,
                           .offset = use.offset,
                           .skin = skin,
                           .place = node.object->Place()};
      if (mesh.IsDeformed()) Deform(mesh, polygons, first_target, source);
      GALLEY_TRY(model_.AddSurface(std::move(source)));
      if (!mesh.IsDeformed()) shared_surfaces_.emplace(std::pair(&polygons, material), model_.LastSurface());
    }
    return {};
  }

  void ReportKeysOfSkinnedMeshes(std::span<const SourceClip> clips) {
    // The keys of one that has children still move those.
    std::map<NodeIndex, const Object*> skinned_leaves;
    for (const auto& [node, mesh] : meshes_.instances) {
      if (!meshes_.meshes[mesh].skin.empty() && nodes_[node].object->Sources("Model").empty())
        skinned_leaves.emplace(places_[node].index, nodes_[node].object);
    }
    for (const SourceClip& clip : clips) {
      for (const Track& track : clip.tracks) {
        const auto leaf = skinned_leaves.find(static_cast<NodeIndex>(track.target));
        if (track.channel != TrackChannel::kWeight && leaf != skinned_leaves.end() && Varies(track))
          model_.Report(kKeysOfSkinnedMeshes, leaf->second->name);
      }
    }
  }

  /// Returns whether each node has a mesh, or has a descendant that has one.
  std::vector<bool> FindNodesOverMeshes() const {
    std::vector<bool> is_over_mesh(nodes_.size());
    for (const MeshInstance& instance : meshes_.instances) is_over_mesh[instance.node] = true;
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      if (const std::optional<std::size_t> parent = nodes_[i].parent; parent && is_over_mesh[i])
        is_over_mesh[*parent] = true;
    }
    return is_over_mesh;
  }

  void ReportOtherKeys(std::span<const Take> takes) {
    const std::vector<bool> is_over_mesh = FindNodesOverMeshes();
    std::set<KeyedProperty> sliders;
    for (const Mesh& mesh : meshes_.meshes) {
      for (const Shape& shape : mesh.shapes) sliders.insert({shape.slider, {mesh.object, shape.name}});
    }
    for (const Take& take : takes) {
      for (const auto& [object, name] : take.ChangingProperties()) {
        const auto node = first_node_of_.find(object);
        const bool is_node = node != first_node_of_.end();
        const bool is_transform =
            name == kTranslationProperty || name == kRotationProperty || name == kScaleProperty;
        const Property* property = is_transform ? object->properties.FindOwn(name) : nullptr;
        if (property != nullptr && property->flags.find('M') != std::string_view::npos)
          model_.Report(kMutedKeys, fmt::format("{}.{}", object->name, name));
        // What the model does not use, such as a camera's lens, loses nothing by its keys.
        if (!object->record->is_read || sliders.contains({object, name}) ||
            (is_node && (is_transform || RoleOf(*object) == NodeRole::kOther)))
          continue;
        if (!is_node || name != kVisibilityProperty) {
          model_.Report(kOtherKeys, fmt::format("{}.{}", object->name, name));
        } else if (is_over_mesh[node->second]) {
          model_.WarnOfKeyedVisibility(object->name);
        }
      }
    }
  }

  const Document& document_;
  ImportContext& context_;
  ModelBuilder model_;
  Materials materials_;
  std::vector<Node> nodes_;
  std::vector<NodePlace> places_;
  std::map<std::size_t, NodeDetail> last_levels_;  ///< For each LOD group, its last child so far.
  std::map<std::pair<const PolygonSurface*, std::size_t>, SurfaceIndex>
      shared_surfaces_;  ///< With their materials.
  std::map<const Object*, std::size_t> first_node_of_;
  Meshes meshes_;
  std::vector<const Shape*>
      shapes_;  ///< Those of each instance in turn, which is the order of the morph targets.
  std::uint32_t morph_targets_ = 0;
};

}  // namespace

Result<ModelRig> ReadFbx(ImportContext& context) {
  GALLEY_ASSIGN(const File file, ParseFile(context.Source(), context));
  const Document document(file);
  GALLEY_TRY(CheckDecimalPoints(document));
  return SceneReader(document, context).Read();
}

}  // namespace galley::mesh::fbx
