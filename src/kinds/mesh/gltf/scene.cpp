#include "kinds/mesh/gltf/scene.h"

#include "base/try.h"
#include "kinds/mesh/gltf/instances.h"
#include "kinds/mesh/gltf/morphs.h"
#include "kinds/mesh/gltf/nodes.h"
#include "kinds/mesh/gltf/objects.h"
#include "kinds/mesh/gltf/parameters.h"
#include "kinds/mesh/gltf/physics.h"
#include "kinds/mesh/gltf/primitives.h"
#include "kinds/mesh/gltf/skins.h"
#include "kinds/mesh/gltf/stated_size.h"
#include "kinds/mesh/gltf/unread.h"
#include "kinds/mesh/gltf/variants.h"

namespace galley::mesh::gltf {
namespace {

constexpr Omission kSharedLevels{
    Omission::Weight::kNote,
    "these nodes have levels of detail that are also used elsewhere, and go without them",
    "give each node levels of its own"};

/// Each entry of a map takes about as much as twelve numbers.
std::uint64_t CostOfVariants(const SourceSurface& source) {
  return source.variant_materials.size() * 12;
}

/// In numbers: roughly what a copy of a surface costs besides what the limit on triangles bounds.
std::uint64_t CostOfCopy(const SourceSurface& source) {
  return (sizeof(SourceSurface) + source.influences.size() * sizeof(Influence)) / sizeof(float) +
         source.surface.morphs.size() * source.surface.positions.size() * 9 + CostOfVariants(source);
}

std::uint64_t CostOfProperties(const std::vector<CanonicalParameter>& properties) {
  std::uint64_t bytes = 0;
  for (const CanonicalParameter& property : properties)
    bytes += sizeof(property) + property.name.size() + property.text.size();
  return bytes / sizeof(float);
}

/// A primitive that gives no triangles has had its warning. Only an unknown extension on it is worth another,
/// since that may be what draws it.
void PassOverPrimitive(const Json& primitive) {
  for (const std::string_view key : {"attributes", "indices", "material", "targets", "extras"})
    primitive[key].PassOver();
  for (const std::string_view name : {kDraco, kMaterialsVariants}) primitive["extensions"][name].PassOver();
}

class SceneReader {
 public:
  SceneReader(const Document& file, std::size_t material_count, ModelBuilder& model)
      : file_(file), meshes_(file.root["meshes"].Items()), material_count_(material_count), model_(model) {}

  Result<SceneRead> Read() {
    GALLEY_ASSIGN(nodes_, ReadNodes(file_.root));
    GALLEY_ASSIGN(const std::vector<std::size_t> scene, SceneNodes(file_.root, nodes_));
    GALLEY_TRY(CheckStatedGeometry(file_.root, nodes_, scene, file_.job));
    ReadWholeModel();
    if (nodes_.empty()) GALLEY_TRY(AddLooseMeshes());
    added_.resize(nodes_.size());
    GALLEY_TRY(ReadSkins());
    for (const std::size_t index : scene) {
      added_[index].is_in_scene = true;
      GALLEY_TRY(AddNode(index));
    }
    GALLEY_TRY(AddJointsOutside(scene));
    GALLEY_TRY(file_.root.Check());
    for (const std::size_t index : scene) {
      const Json& json = nodes_[index].json;
      if (const auto mesh = json["mesh"].IndexInto("meshes", meshes_.size()))
        GALLEY_TRY(AddMesh(*mesh, json, added_[index]));
    }
    for (const auto& [owner, shape] : shapes_) GALLEY_TRY(AddShape(owner, shape));
    GALLEY_TRY(file_.root.Check());
    return SceneRead{std::move(added_), std::move(collider_meshes_)};
  }

 private:
  struct Skin {
    Json json;
    std::vector<std::size_t> joints;
    std::optional<SkinIndex> added;
  };

  void ReadWholeModel() {
    std::vector<std::string> variants = ReadVariantNames(file_.root);
    variant_count_ = variants.size();
    model_.SetVariants(std::move(variants));
    std::vector<CanonicalParameter> properties;
    if (const std::optional<Json> scene = DefaultScene(file_.root)) properties = ReadExtras(*scene, model_);
    MergeProperties(ReadExtras(file_.root, model_), "file.", properties);
    model_.SetProperties(std::move(properties));
  }

  /// The names of its morph targets are in a mesh's extras by convention, and are no custom property.
  const std::vector<CanonicalParameter>& PropertiesOfMesh(std::size_t mesh) {
    const auto [known, is_new] = mesh_properties_.try_emplace(mesh);
    if (is_new) known->second = ReadExtras(meshes_[mesh], model_, "targetNames");
    return known->second;
  }

  /// A file with no nodes is a library of meshes, each of which stands in for its own node.
  Status AddLooseMeshes() {
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
      const Json& mesh = meshes_[i];
      AddedNode node{model_.AddNode({.name = std::string(mesh["name"].Text()),
                                     .place = mesh.Place(),
                                     .properties = PropertiesOfMesh(i)})};
      GALLEY_TRY(AddMesh(i, mesh, node));
    }
    return {};
  }

  Status ReadSkins() {
    is_joint_.resize(nodes_.size());
    for (const Json& json : file_.root["skins"].Items()) {
      GALLEY_ASSIGN(std::vector<std::size_t> joints, ReadJoints(json, nodes_.size()));
      for (const std::size_t joint : joints) is_joint_[joint] = true;
      skins_.push_back({json, std::move(joints)});
    }
    return {};
  }

  static std::variant<JointTransform, Affine> LocalOf(const Json& node) {
    const JointTransform parts{node["translation"].Numbers<3>({}), node["rotation"].Numbers<4>({0, 0, 0, 1}),
                               node["scale"].Numbers<3>({1, 1, 1})};
    if (const Json matrix = node["matrix"]) return Affine::FromColumns(matrix.Numbers<16>({}));
    return parts;
  }

  /// `node` is the next that the model gets.
  void ReadLevelsAndShapes(std::size_t index, SourceNode& node) {
    const NodeIndex own = model_.NextNode();
    const Node& read = nodes_[index];
    if (read.has_unusable_levels) model_.Report(kSharedLevels, LabelOf(node));
    if (!read.coarser.empty()) node.detail = {own, 0};
    for (std::uint32_t level = 0; const std::size_t coarser : read.coarser)
      details_.emplace(coarser, NodeDetail{own, ++level});
    if (const auto found = details_.find(index); found != details_.end()) node.detail = found->second;

    NodePhysics physics = physics_.Read(read.json);
    if (physics.moves || (read.parent && bodies_.contains(*read.parent))) bodies_.insert(index);
    node.object.is_static = !bodies_.contains(index);
    for (PhysicsShape& shape : physics.shapes) shapes_.emplace_back(index, std::move(shape));
  }

  /// Each shape is a node of its own below its owner, and so is each mesh that a shape is made of.
  Status AddShape(std::size_t owner, const PhysicsShape& shape) {
    const AddedNode& above = added_[owner];
    SourceNode node{.name = above.label,
                    .parent = above.index,
                    .local = Affine(),
                    .role = NodeRole::kOther,
                    .place = nodes_[owner].json.Place(),
                    .is_hidden = above.is_hidden,
                    .collider = shape.collider};
    node.collider.value().owner = above.index;
    GALLEY_TRY(file_.accessors.Reserve(nodes_[owner].json, shape.collider.points.size() * 3));
    const NodeIndex added = model_.AddNode(std::move(node));
    if (const auto mesh = shape.mesh.IndexInto("meshes", meshes_.size()))
      GALLEY_TRY(AddColliderMesh(*mesh, {added}));
    std::vector<std::pair<std::size_t, Affine>> pending;
    if (const auto first = shape.node.IndexInto("nodes", nodes_.size())) {
      // A node that is in the scene only lends its mesh. One that is not also says where that stands.
      const bool is_placed = added_[*first].is_in_scene;
      pending.emplace_back(*first,
                           is_placed ? Affine() : LocalTransformOf({.local = LocalOf(nodes_[*first].json)}));
    }
    while (!pending.empty()) {
      const auto [index, offset] = pending.back();
      pending.pop_back();
      GALLEY_TRY(file_.accessors.Reserve(shape.node, sizeof(SurfaceUse)));
      if (const auto mesh = nodes_[index].json["mesh"].IndexInto("meshes", meshes_.size()))
        GALLEY_TRY(AddColliderMesh(*mesh, {added, offset}));
      for (const std::size_t child : nodes_[index].children)
        pending.emplace_back(child, offset * LocalTransformOf({.local = LocalOf(nodes_[child].json)}));
    }
    return {};
  }

  Status AddColliderMesh(std::size_t mesh, const SurfaceUse& use) {
    collider_meshes_.insert(mesh);
    return AddRigidMesh(mesh, use);
  }

  Status AddNode(std::size_t index) {
    const Json& json = nodes_[index].json;
    AddedNode& added = added_[index];
    const Json visible = json["extensions"]["KHR_node_visibility"]["visible"];
    SourceNode node{.name = std::string(json["name"].Text()),
                    .role = added.is_in_scene ? NodeRole::kObject : NodeRole::kOther,
                    .place = json.Place(),
                    .is_hidden = visible && !visible.Flag(),
                    .properties = ReadExtras(json, model_)};
    if (const auto parent = nodes_[index].parent) {
      node.parent = added_[*parent].index;
      node.is_hidden |= added_[*parent].is_hidden;
    }
    node.is_hidden |= json["extensions"][kBlenderObject]["is_hidden"].Flag();
    added.is_hidden = node.is_hidden;
    node.object = objects_.Read(json);
    if (const auto mesh = json["mesh"].IndexInto("meshes", meshes_.size())) {
      const Json name = meshes_[*mesh].Unrecorded()["name"];
      if (node.name.empty()) node.name = name.Text();
      if (node.object.mesh_name.empty() && name.Type() == JsonType::kText)
        node.object.mesh_name = name.Text();
      if (added.is_in_scene) {
        GALLEY_ASSIGN(node.instances, ReadInstances(file_, json));
        added.instance_count = std::max<std::size_t>(node.instances.size(), 1);
      }
      if (added.is_in_scene) MergeProperties(PropertiesOfMesh(*mesh), "mesh.", node.properties);
      GALLEY_TRY(file_.accessors.Reserve(json, CostOfProperties(node.properties)));
    }
    if (node.object.light || node.object.camera) node.role = NodeRole::kOther;
    if (is_joint_[index]) node.role = NodeRole::kJoint;
    node.local = LocalOf(json);
    added.label = LabelOf(node);
    if (added.is_in_scene) ReadLevelsAndShapes(index, node);
    added.index = model_.AddNode(std::move(node));
    return {};
  }

  Status AddJointsOutside(std::span<const std::size_t> scene) {
    std::vector<bool> is_used(skins_.size());
    for (const std::size_t index : scene) {
      if (const auto skin = nodes_[index].json["skin"].IndexInto("skins", skins_.size()))
        is_used[*skin] = true;
    }
    std::vector<bool> wanted(nodes_.size());
    for (std::size_t skin = 0; skin < skins_.size(); ++skin) {
      for (const std::size_t joint : skins_[skin].joints)
        wanted[joint] = wanted[joint] || (is_used[skin] && !added_[joint].index);
    }
    for (const std::size_t index : WithAncestors(nodes_, std::move(wanted))) {
      if (!added_[index].index) GALLEY_TRY(AddNode(index));
    }
    return {};
  }

  /// Null if the node has none.
  Result<const Skin*> SkinOf(const Json& node) {
    const std::optional<std::size_t> index = node["skin"].IndexInto("skins", skins_.size());
    if (!index) return nullptr;
    Skin& skin = skins_[*index];
    if (skin.added) return &skin;
    SourceSkin source;
    for (const std::size_t joint : skin.joints)
      source.joints.push_back(added_[joint].index.value_or(NodeIndex{}));
    GALLEY_ASSIGN(source.inverse_binds, ReadInverseBinds(file_, skin.json, skin.joints.size()));
    skin.added = model_.AddSkin(std::move(source));
    return &skin;
  }

  Status AddMorphTargets(const Json& mesh, const Json& node, AddedNode& added) {
    for (SourceMorphTarget& target : ReadMorphTargets(mesh, node)) {
      GALLEY_TRY(file_.accessors.Reserve(mesh, sizeof(target) + target.name.size()));
      target.node = added.index.value_or(NodeIndex{});
      const std::uint32_t index = model_.AddMorphTarget(std::move(target));
      if (added.morph_target_count++ == 0) added.first_morph_target = index;
    }
    return {};
  }

  /// Returns nothing for a primitive that has no triangles.
  Result<std::optional<SourceSurface>> ReadSurface(const Json& json, const Skin* skin,
                                                   const SurfaceUse& use) {
    GALLEY_ASSIGN(Primitive primitive,
                  ReadPrimitive(file_, json, skin != nullptr ? skin->joints.size() : 0, model_));
    if (primitive.surface.indices.empty()) {
      PassOverPrimitive(json);
      return std::optional<SourceSurface>();
    }
    SourceSurface surface{
        .surface = std::move(primitive.surface),
        .node = use.node,
        .material = MaterialOf(json),
        .offset = use.offset,
        .skin = skin == nullptr || primitive.influences.empty() ? std::nullopt : skin->added,
        .influences = std::move(primitive.influences),
        .place = json.Place(),
        .variant_materials = ReadVariantMaterials(json, variant_count_, material_count_)};
    GALLEY_TRY(json.Check());
    GALLEY_TRY(file_.accessors.Reserve(json, CostOfVariants(surface)));
    return std::optional(std::move(surface));
  }

  /// Reads a mesh for its first use, and shares its surfaces with each later one.
  Status AddRigidMesh(std::size_t mesh, const SurfaceUse& use) {
    const auto [known, is_new] = shared_surfaces_.try_emplace(mesh);
    GALLEY_TRY(
        file_.accessors.Reserve(meshes_[mesh], known->second.size() * sizeof(SurfaceUse) / sizeof(float)));
    for (const SurfaceIndex surface : known->second) model_.AddCopy(surface, use);
    if (!is_new) return {};
    for (const Json& json : meshes_[mesh].Required("primitives").Items()) {
      GALLEY_ASSIGN(std::optional<SourceSurface> surface, ReadSurface(json, nullptr, use));
      if (!surface) continue;
      surface->surface.morphs.clear();
      GALLEY_TRY(model_.AddSurface(*std::move(surface)));
      known->second.push_back(model_.LastSurface());
    }
    return {};
  }

  Status AddMesh(std::size_t index, const Json& node, AddedNode& added) {
    const Json& mesh = meshes_[index];
    const SurfaceUse use{added.index.value_or(NodeIndex{})};
    GALLEY_ASSIGN(const Skin* skin, SkinOf(node));
    GALLEY_TRY(AddMorphTargets(mesh, node, added));
    if (skin == nullptr && added.morph_target_count == 0) return AddRigidMesh(index, use);
    for (const Json& json : mesh.Required("primitives").Items()) {
      GALLEY_ASSIGN(std::optional<SourceSurface> surface, ReadSurface(json, skin, use));
      if (!surface) continue;
      for (MorphDeltas& morph : surface->surface.morphs) morph.target += added.first_morph_target;
      GALLEY_TRY(file_.accessors.Reserve(node, (added.instance_count - 1) * CostOfCopy(*surface)));
      GALLEY_TRY(model_.AddSurface(*std::move(surface)));
    }
    return {};
  }

  std::size_t MaterialOf(const Json& primitive) {
    if (const auto index = primitive["material"].IndexInto("materials", material_count_)) return *index;
    if (!default_material_) default_material_ = model_.AddMaterial({"default"});
    return *default_material_;
  }

  const Document& file_;
  std::vector<Json> meshes_;
  std::size_t material_count_;
  std::size_t variant_count_ = 0;
  ModelBuilder& model_;
  const ObjectReader objects_{file_.root};
  const PhysicsReader physics_{file_.root, model_};

  std::vector<Node> nodes_;
  std::vector<AddedNode> added_;
  std::map<std::size_t, std::vector<CanonicalParameter>> mesh_properties_;  ///< Many nodes may share a mesh.
  std::vector<Skin> skins_;
  std::vector<bool> is_joint_;
  std::optional<std::size_t> default_material_;
  std::map<std::size_t, std::vector<SurfaceIndex>> shared_surfaces_;  ///< By the index of the mesh.
  std::map<std::size_t, NodeDetail> details_;                 ///< Of the nodes that are coarser levels.
  std::set<std::size_t> bodies_;                              ///< The nodes that physics moves.
  std::vector<std::pair<std::size_t, PhysicsShape>> shapes_;  ///< Each with the node that has it.
  std::set<std::size_t> collider_meshes_;
};

}  // namespace

Result<SceneRead> ReadScene(const Document& file, std::size_t material_count, ModelBuilder& model) {
  return SceneReader(file, material_count, model).Read();
}

}  // namespace galley::mesh::gltf
