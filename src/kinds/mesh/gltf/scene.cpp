#include "kinds/mesh/gltf/scene.h"

#include "base/try.h"
#include "kinds/mesh/gltf/instances.h"
#include "kinds/mesh/gltf/morphs.h"
#include "kinds/mesh/gltf/nodes.h"
#include "kinds/mesh/gltf/parameters.h"
#include "kinds/mesh/gltf/primitives.h"
#include "kinds/mesh/gltf/skins.h"
#include "kinds/mesh/gltf/stated_size.h"
#include "kinds/mesh/gltf/unread.h"
#include "kinds/mesh/gltf/variants.h"

namespace galley::mesh::gltf {
namespace {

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

  Result<std::vector<AddedNode>> Read() {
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
        GALLEY_TRY(AddMesh(meshes_[*mesh], json, added_[index]));
    }
    GALLEY_TRY(file_.root.Check());
    return std::move(added_);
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
      GALLEY_TRY(AddMesh(mesh, mesh, node));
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
    added.is_hidden = node.is_hidden;
    if (const auto mesh = json["mesh"].IndexInto("meshes", meshes_.size())) {
      if (node.name.empty()) node.name = meshes_[*mesh].Unrecorded()["name"].Text();
      if (added.is_in_scene) MergeProperties(PropertiesOfMesh(*mesh), "mesh.", node.properties);
      GALLEY_TRY(file_.accessors.Reserve(json, CostOfProperties(node.properties)));
    }
    const Json light = json["extensions"]["KHR_lights_punctual"];
    light.PassOver();
    if (json["camera"] || light) {
      node.role = NodeRole::kOther;
      model_.Report(kLightsAndCameras, LabelOf(node));
      // The one note covers a light's or a camera's properties too.
      if (!json["mesh"] && !is_joint_[index]) node.properties.clear();
    }
    if (is_joint_[index]) node.role = NodeRole::kJoint;
    node.local = JointTransform{json["translation"].Numbers<3>({}), json["rotation"].Numbers<4>({0, 0, 0, 1}),
                                json["scale"].Numbers<3>({1, 1, 1})};
    if (const Json matrix = json["matrix"]) node.local = Affine::FromColumns(matrix.Numbers<16>({}));
    added.label = LabelOf(node);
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

  Status AddMesh(const Json& mesh, const Json& node, AddedNode& added) {
    GALLEY_ASSIGN(const Skin* skin, SkinOf(node));
    GALLEY_ASSIGN(const std::vector<Affine> instances, ReadInstances(file_, node));
    GALLEY_TRY(AddMorphTargets(mesh, node, added));
    for (const Json& json : mesh.Required("primitives").Items()) {
      GALLEY_ASSIGN(Primitive primitive,
                    ReadPrimitive(file_, json, skin != nullptr ? skin->joints.size() : 0, model_));
      if (primitive.surface.indices.empty()) {
        PassOverPrimitive(json);
        continue;
      }
      for (MorphDeltas& morph : primitive.surface.morphs) morph.target += added.first_morph_target;
      SourceSurface surface{
          .surface = std::move(primitive.surface),
          .node = added.index.value_or(NodeIndex{}),
          .material = MaterialOf(json),
          .skin = skin == nullptr || primitive.influences.empty() ? std::nullopt : skin->added,
          .influences = std::move(primitive.influences),
          .place = json.Place(),
          .variant_materials = ReadVariantMaterials(json, variant_count_, material_count_)};
      GALLEY_TRY(json.Check());
      GALLEY_TRY(file_.accessors.Reserve(
          node, (instances.size() - 1) * CostOfCopy(surface) + CostOfVariants(surface)));
      for (const Affine& instance : std::span(instances).first(instances.size() - 1)) {
        surface.offset = instance;
        GALLEY_TRY(model_.AddSurface(surface));
      }
      surface.offset = instances.back();
      GALLEY_TRY(model_.AddSurface(std::move(surface)));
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

  std::vector<Node> nodes_;
  std::vector<AddedNode> added_;
  std::map<std::size_t, std::vector<CanonicalParameter>> mesh_properties_;  ///< Many nodes may share a mesh.
  std::vector<Skin> skins_;
  std::vector<bool> is_joint_;
  std::optional<std::size_t> default_material_;
};

}  // namespace

Result<std::vector<AddedNode>> ReadScene(const Document& file, std::size_t material_count,
                                         ModelBuilder& model) {
  return SceneReader(file, material_count, model).Read();
}

}  // namespace galley::mesh::gltf
