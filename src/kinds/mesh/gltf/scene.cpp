#include "kinds/mesh/gltf/scene.h"

#include "base/try.h"
#include "kinds/mesh/gltf/instances.h"
#include "kinds/mesh/gltf/morphs.h"
#include "kinds/mesh/gltf/nodes.h"
#include "kinds/mesh/gltf/primitives.h"
#include "kinds/mesh/gltf/skins.h"
#include "kinds/mesh/gltf/stated_size.h"

namespace galley::mesh::gltf {
namespace {

/// In numbers: roughly what a copy of a surface costs besides what the limit on triangles bounds.
std::uint64_t CostOfCopy(const SourceSurface& source) {
  return (sizeof(SourceSurface) + source.influences.size() * sizeof(Influence)) / sizeof(float) +
         source.surface.morphs.size() * source.surface.positions.size() * 9;
}

class SceneReader {
 public:
  SceneReader(const Document& file, std::size_t material_count, ModelBuilder& model)
      : file_(file), meshes_(file.root["meshes"].Items()), material_count_(material_count), model_(model) {}

  Result<std::vector<AddedNode>> Read() {
    GALLEY_ASSIGN(nodes_, ReadNodes(file_.root));
    GALLEY_ASSIGN(const std::vector<std::size_t> scene, SceneNodes(file_.root, nodes_));
    GALLEY_TRY(CheckStatedGeometry(file_.root, nodes_, scene, file_.job));
    if (nodes_.empty()) GALLEY_TRY(AddLooseMeshes());
    added_.resize(nodes_.size());
    GALLEY_TRY(ReadSkins());
    for (const std::size_t index : scene) AddNode(index, NodeRole::kObject);
    AddJointsOutside(scene);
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

  /// A file with no nodes is a library of meshes, each of which stands in for its own node.
  Status AddLooseMeshes() {
    for (const Json& mesh : meshes_) {
      AddedNode node{model_.AddNode({std::string(mesh["name"].Text())})};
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

  void AddNode(std::size_t index, NodeRole role) {
    const Json& json = nodes_[index].json;
    SourceNode node{.name = std::string(json["name"].Text()), .role = role, .place = json.Place()};
    if (const auto parent = nodes_[index].parent) node.parent = added_[*parent].index;
    if (const auto mesh = json["mesh"].IndexInto("meshes", meshes_.size()); mesh && node.name.empty())
      node.name = meshes_[*mesh]["name"].Text();
    if (json["camera"] || json["extensions"]["KHR_lights_punctual"]) node.role = NodeRole::kOther;
    if (is_joint_[index]) node.role = NodeRole::kJoint;
    node.local = JointTransform{json["translation"].Numbers<3>({}), json["rotation"].Numbers<4>({0, 0, 0, 1}),
                                json["scale"].Numbers<3>({1, 1, 1})};
    if (const Json matrix = json["matrix"]) node.local = Affine::FromColumns(matrix.Numbers<16>({}));
    added_[index].index = model_.AddNode(std::move(node));
  }

  void AddJointsOutside(std::span<const std::size_t> scene) {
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
      if (!added_[index].index) AddNode(index, NodeRole::kOther);
    }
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
      if (primitive.surface.indices.empty()) continue;
      for (MorphDeltas& morph : primitive.surface.morphs) morph.target += added.first_morph_target;
      SourceSurface surface{
          .surface = std::move(primitive.surface),
          .node = added.index.value_or(NodeIndex{}),
          .material = MaterialOf(json),
          .skin = skin == nullptr || primitive.influences.empty() ? std::nullopt : skin->added,
          .influences = std::move(primitive.influences),
          .place = json.Place()};
      GALLEY_TRY(json.Check());
      GALLEY_TRY(file_.accessors.Reserve(node, (instances.size() - 1) * CostOfCopy(surface)));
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
  ModelBuilder& model_;

  std::vector<Node> nodes_;
  std::vector<AddedNode> added_;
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
