#include "worker/assimp/scene.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/try.h"

#include "worker/assimp/fbx_space.h"
#include "worker/assimp/materials.h"
#include "worker/assimp/surfaces.h"

namespace galley::assimp {
namespace {

// Assimp spells an FBX transform out as a chain of nodes, named "<node>_$AssimpFbx$_<link>", above the real
// one. The pivot is where the chain stands when the first of these links comes.
constexpr std::string_view kLinkMark = "_$AssimpFbx$_";
constexpr std::array<std::string_view, 6> kLinksPastThePivot = {
    "RotationPivotInverse", "ScalingOffset",     "ScalingPivot",
    "GeometricTranslation", "GeometricRotation", "GeometricScaling"};

struct Visit {
  const aiNode* node = nullptr;
  Affine links;  ///< The chain so far.
  std::optional<mesh::NodeIndex> parent;
  std::optional<Vector> pivot;
};

Affine ToAffine(const aiMatrix4x4& m) {
  return {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

std::set<std::string_view> NamesOfBonesCamerasAndLights(const aiScene& scene) {
  std::set<std::string_view> names;
  for (const aiMesh* source : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiBone* bone : std::span(source->mBones, source->mNumBones)) names.insert(bone->mName.C_Str());
  }
  for (const aiCamera* camera : std::span(scene.mCameras, scene.mNumCameras))
    names.insert(camera->mName.C_Str());
  for (const aiLight* light : std::span(scene.mLights, scene.mNumLights)) names.insert(light->mName.C_Str());
  return names;
}

class SceneReader {
 public:
  SceneReader(const aiScene& scene, Format format, const MtlMaterials& mtl, mesh::ModelBuilder& model)
      : scene_(scene),
        model_(model),
        materials_(scene, format, mtl, model),
        not_parts_(NamesOfBonesCamerasAndLights(scene)) {}

  Status Read(const Affine& to_canonical) {
    std::vector<Visit> stack = {{scene_.mRootNode}};
    model_.SetSpace(to_canonical);
    while (!stack.empty()) {
      const Visit visit = stack.back();
      stack.pop_back();
      Result<Visit> for_children = Enter(visit);
      if (!for_children)
        return Within('"' + ValidUtf8(visit.node->mName.C_Str()) + '"', for_children.GetError());
      for (unsigned i = visit.node->mNumChildren; i-- > 0;) {
        for_children->node = visit.node->mChildren[i];
        stack.push_back(*for_children);
      }
    }
    return {};
  }

 private:
  /// Returns what the node's children inherit.
  Result<Visit> Enter(const Visit& visit) {
    const aiNode& node = *visit.node;
    // The root is Assimp's own. Newer versions put the file's axes in it, and those are already applied.
    const bool is_root = &node == scene_.mRootNode;
    const std::string_view name = is_root ? "" : node.mName.C_Str();
    const Affine local = is_root ? Affine() : visit.links * ToAffine(node.mTransformation);
    if (node.mNumMeshes == 0) {
      if (const std::size_t mark = name.find(kLinkMark); mark != std::string_view::npos) {
        const bool is_past = std::ranges::count(kLinksPastThePivot, name.substr(mark + kLinkMark.size())) > 0;
        return Visit{nullptr, local, visit.parent,
                     !visit.pivot && is_past ? visit.links.origin : visit.pivot};
      }
      if (is_root) return Visit{};
    }
    const mesh::NodeIndex added =
        model_.AddNode({std::string(name), visit.parent, local,
                        not_parts_.contains(name) ? mesh::NodeRole::kOther : mesh::NodeRole::kObject,
                        visit.pivot ? local.Inverse().value_or(Affine()).Point(*visit.pivot) : Vector(),
                        '"' + ValidUtf8(name) + '"'});
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
      GALLEY_TRY(AddMesh(index, added, name));
    return Visit{.parent = added};
  }

  Status AddMesh(unsigned index, mesh::NodeIndex node, std::string_view name) {
    if (index >= scene_.mNumMeshes || scene_.mMeshes[index]->mMaterialIndex >= scene_.mNumMaterials) {
      return Invalid("its mesh or material is missing", "export the model again");
    }
    const aiMesh& source = *scene_.mMeshes[index];
    GALLEY_ASSIGN(mesh::Surface surface, ReadSurface(source, model_));
    if (surface.indices.empty()) return {};
    return model_.AddSurface({.surface = std::move(surface),
                              .node = node,
                              .material = materials_.Get(source.mMaterialIndex),
                              .place = '"' + ValidUtf8(name) + '"'});
  }

  const aiScene& scene_;
  mesh::ModelBuilder& model_;
  Materials materials_;
  std::set<std::string_view> not_parts_;
};

}  // namespace

Status ReadScene(const aiScene& scene, Format format, const MtlMaterials& mtl, mesh::ModelBuilder& model) {
  Affine to_canonical;
  if (format == Format::kFbx) {
    GALLEY_ASSIGN(to_canonical, FbxToCanonical(scene));
  }
  return SceneReader(scene, format, mtl, model).Read(to_canonical);
}

}  // namespace galley::assimp
