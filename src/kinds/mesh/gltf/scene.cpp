#include "kinds/mesh/gltf/scene.h"

#include "base/try.h"
#include "kinds/mesh/gltf/nodes.h"
#include "kinds/mesh/gltf/primitives.h"
#include "kinds/mesh/gltf/skins.h"
#include "kinds/mesh/import/bake.h"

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
    GALLEY_ASSIGN(skins_, ReadSkins(root_, nodes, accessors_));
    std::vector<bool> is_joint(nodes.size());
    for (const Skin& skin : skins_) {
      for (const std::size_t joint : skin.joints) is_joint[joint] = true;
    }

    std::vector<std::optional<std::uint32_t>> nearest_part(nodes.size());
    for (const std::size_t index : order) {
      const Node& node = nodes[index];
      if (node.parent) nearest_part[index] = nearest_part[*node.parent];
      const bool has_another_job =
          is_joint[index] || node.json["camera"] || node.json["extensions"]["KHR_lights_punctual"];
      if (has_another_job && !node.json["mesh"]) continue;
      GALLEY_ASSIGN(nearest_part[index], AddNode(node, nearest_part[index]));
    }
    return {};
  }

 private:
  /// A file with no nodes is a library of meshes.
  Status AddLooseMeshes() {
    for (const Json& mesh : meshes_) {
      GALLEY_ASSIGN(const std::uint32_t part,
                    model_.AddPart(std::string(mesh["name"].Text()), std::nullopt, {}));
      GALLEY_TRY(AddMesh(mesh, part, {}, nullptr));
    }
    return {};
  }

  Result<std::uint32_t> AddNode(const Node& node, std::optional<std::uint32_t> parent) {
    const std::optional<std::size_t> mesh = node.json["mesh"].IndexInto("meshes", meshes_.size());
    const std::optional<std::size_t> skin = node.json["skin"].IndexInto("skins", skins_.size());
    std::string_view name = node.json["name"].Text();
    if (name.empty() && mesh) name = meshes_[*mesh]["name"].Text();
    GALLEY_TRY(root_.Check());
    const Result<std::uint32_t> part = model_.AddPart(std::string(name), parent, node.world);
    if (!part) return Within(node.json.Place(), part.GetError());
    if (skin) model_.NoteRestPose();
    if (mesh) GALLEY_TRY(AddMesh(meshes_[*mesh], *part, node.world, skin ? &skins_[*skin] : nullptr));
    return part;
  }

  Status AddMesh(const Json& mesh, std::uint32_t part, const Affine& world, const Skin* skin) {
    for (const Json& json : mesh.Required("primitives").Items()) {
      GALLEY_ASSIGN(Primitive primitive, ReadPrimitive(json, accessors_, model_));
      if (primitive.surface.indices.empty()) continue;
      const Status baked = skin != nullptr ? BakeSkin(primitive, *skin, world, accessors_)
                                           : BakeTransform(primitive.surface, world);
      GALLEY_TRY(root_.Check());
      if (!baked) return Within(json.Place(), baked.GetError());
      primitive.surface.part = part;
      GALLEY_TRY(model_.AddSurface(std::move(primitive.surface), MaterialOf(json)));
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
  std::vector<Skin> skins_;
  std::optional<std::size_t> default_material_;
};

}  // namespace

Status ReadScene(const Json& root, std::size_t material_count, Accessors& accessors, ModelBuilder& model) {
  GALLEY_TRY(SceneReader(root, material_count, accessors, model).Read());
  return root.Check();
}

}  // namespace galley::mesh::gltf
