#include "kinds/mesh/gltf/scene.h"

#include "base/try.h"
#include "kinds/mesh/gltf/nodes.h"
#include "kinds/mesh/gltf/primitives.h"

namespace galley::mesh::gltf {
namespace {

class SceneReader {
 public:
  SceneReader(const Json& root, std::size_t material_count, Accessors& accessors, ModelBuilder& model)
      : root_(root),
        meshes_(root["meshes"].Items()),
        material_count_(material_count),
        accessors_(accessors),
        model_(model) {}

  Status Read() {
    GALLEY_ASSIGN(const std::vector<Node> nodes, ReadNodes(root_));
    if (nodes.empty()) return AddLooseMeshes();
    GALLEY_ASSIGN(const std::vector<std::size_t> order, SceneNodes(root_, nodes));
    std::vector<std::optional<NodeIndex>> added(nodes.size());
    for (const std::size_t index : order) {
      const Node& node = nodes[index];
      GALLEY_ASSIGN(added[index], AddNode(node.json, node.parent ? added[*node.parent] : std::nullopt));
    }
    return {};
  }

 private:
  /// A file with no nodes is a library of meshes.
  Status AddLooseMeshes() {
    for (const Json& mesh : meshes_)
      GALLEY_TRY(AddMesh(mesh, model_.AddNode({std::string(mesh["name"].Text())})));
    return {};
  }

  Result<NodeIndex> AddNode(const Json& json, std::optional<NodeIndex> parent) {
    const std::optional<std::size_t> mesh = json["mesh"].IndexInto("meshes", meshes_.size());
    SourceNode node{.name = std::string(json["name"].Text()), .parent = parent, .place = json.Place()};
    if (node.name.empty() && mesh) node.name = meshes_[*mesh]["name"].Text();
    if (json["camera"] || json["extensions"]["KHR_lights_punctual"]) node.role = NodeRole::kOther;
    node.local = JointTransform{json["translation"].Numbers<3>({}), json["rotation"].Numbers<4>({0, 0, 0, 1}),
                                json["scale"].Numbers<3>({1, 1, 1})};
    if (const Json matrix = json["matrix"]) node.local = Affine::FromColumns(matrix.Numbers<16>({}));
    GALLEY_TRY(root_.Check());
    const NodeIndex index = model_.AddNode(std::move(node));
    if (mesh) GALLEY_TRY(AddMesh(meshes_[*mesh], index));
    return index;
  }

  Status AddMesh(const Json& mesh, NodeIndex node) {
    for (const Json& json : mesh.Required("primitives").Items()) {
      GALLEY_ASSIGN(Primitive primitive, ReadPrimitive(json, accessors_, model_));
      if (primitive.surface.indices.empty()) continue;
      GALLEY_TRY(root_.Check());
      GALLEY_TRY(model_.AddSurface({.surface = std::move(primitive.surface),
                                    .node = node,
                                    .material = MaterialOf(json),
                                    .place = json.Place()}));
    }
    return {};
  }

  std::size_t MaterialOf(const Json& primitive) {
    if (const auto index = primitive["material"].IndexInto("materials", material_count_)) return *index;
    if (!default_material_) default_material_ = model_.AddMaterial({"default"});
    return *default_material_;
  }

  const Json& root_;
  std::vector<Json> meshes_;
  std::size_t material_count_;
  Accessors& accessors_;
  ModelBuilder& model_;

  std::optional<std::size_t> default_material_;
};

}  // namespace

Status ReadScene(const Json& root, std::size_t material_count, Accessors& accessors, ModelBuilder& model) {
  GALLEY_TRY(SceneReader(root, material_count, accessors, model).Read());
  return root.Check();
}

}  // namespace galley::mesh::gltf
