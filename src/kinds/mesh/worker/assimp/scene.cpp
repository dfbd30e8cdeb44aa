#include "kinds/mesh/worker/assimp/scene.h"

#include <set>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/worker/assimp/clips.h"
#include "kinds/mesh/worker/assimp/materials.h"
#include "kinds/mesh/worker/assimp/surfaces.h"

namespace galley::assimp {
namespace {

Affine AffineOf(const aiMatrix4x4& m) {
  return {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

class SceneReader {
 public:
  SceneReader(const aiScene& scene, Format format, const TextFacts& facts, mesh::ModelBuilder& model)
      : scene_(scene),
        format_(format),
        collada_(facts.collada),
        model_(model),
        materials_(scene, format, facts.mtl, model) {}

  Status Read() {
    AddNodes();
    for (const Added& added : added_) {
      if (const Status read = AddMeshes(added); !read) return Within(added.place, read.GetError());
    }
    return ReadClips(scene_, targets_, collada_.has_clips ? Timelines::kSeparate : Timelines::kShared,
                     model_);
  }

 private:
  struct Added {
    const aiNode* node = nullptr;
    mesh::NodeIndex index{};
    std::string place;
  };

  /// Assimp knows a Collada node by its id, and makes up a name for what has none.
  std::string NameOf(std::string_view id) const {
    if (const auto named = collada_.names.find(id); named != collada_.names.end()) return named->second;
    return id.starts_with("$ColladaAutoName$") || id.starts_with("<STL_") || id.starts_with("$source")
               ? ""
               : std::string(id);
  }

  void AddNodes() {
    std::set<std::string_view> helpers;
    for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras))
      helpers.insert(camera->mName.C_Str());
    for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights))
      helpers.insert(light->mName.C_Str());
    const std::set<std::string_view> animated = AnimatedNodes(scene_);

    std::vector<std::pair<const aiNode*, std::optional<mesh::NodeIndex>>> stack = {
        {scene_.mRootNode, std::nullopt}};
    while (!stack.empty()) {
      auto [node, parent] = stack.back();
      stack.pop_back();
      // The root is Assimp's own, and its transform is the file's unit and up axis.
      const bool is_root = node == scene_.mRootNode;
      if (!is_root || node->mNumMeshes > 0) {
        const std::string_view id = node->mName.C_Str();
        const Affine local = is_root ? Affine() : AffineOf(node->mTransformation);
        mesh::SourceNode source{.name = NameOf(id), .parent = parent, .local = local};
        if (animated.contains(id) && FitsFloat(local)) source.local = Decompose(local);
        if (helpers.contains(id)) source.role = mesh::NodeRole::kOther;
        if (collada_.joints.contains(id)) source.role = mesh::NodeRole::kJoint;
        source.place = source.name.empty() ? "the mesh" : '"' + ValidUtf8(source.name) + '"';
        parent = model_.AddNode(source);
        added_.push_back({node, *parent, source.place});
        targets_[id].nodes.push_back(*parent);
      }
      for (unsigned i = node->mNumChildren; i-- > 0;) stack.emplace_back(node->mChildren[i], parent);
    }
  }

  Status AddMeshes(const Added& added) {
    for (const unsigned index : std::span(added.node->mMeshes, added.node->mNumMeshes)) {
      if (index >= scene_.mNumMeshes) return Invalid("its mesh is missing", "export the model again");
      const aiMesh& source = *scene_.mMeshes[index];
      JointsByName joints;
      const std::optional<mesh::SkinIndex> skin = AddSkin(source, joints);
      GALLEY_ASSIGN(mesh::SourceSurface surface,
                    ReadSurface(source, joints, AddMorphTargets(source, added), model_));
      if (surface.surface.indices.empty()) continue;
      // An STL's normals are those of its faces at best, and zero or stale as often.
      if (format_ == Format::kStl) surface.surface.normals.clear();
      surface.node = added.index;
      surface.material = materials_.Get(source.mMaterialIndex);
      surface.skin = skin;
      surface.place = added.place;
      GALLEY_TRY(model_.AddSurface(std::move(surface)));
    }
    return {};
  }

  std::optional<mesh::SkinIndex> AddSkin(const aiMesh& source, JointsByName& joints) {
    mesh::SourceSkin skin;
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
      const auto found = targets_.find(bone->mName.C_Str());
      if (found == targets_.end()) continue;
      joints.emplace(found->first, static_cast<std::uint32_t>(skin.joints.size()));
      skin.joints.push_back(found->second.nodes.front());
      skin.inverse_binds.push_back(AffineOf(bone->mOffsetMatrix));
    }
    return skin.joints.empty() ? std::nullopt : std::optional(model_.AddSkin(std::move(skin)));
  }

  MorphTargets AddMorphTargets(const aiMesh& source, const Added& added) {
    MorphTargets targets;
    for (const aiAnimMesh* shape : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
      const std::uint32_t target =
          model_.AddMorphTarget({NameOf(shape->mName.C_Str()), added.index, shape->mWeight});
      targets.emplace_back(target);
      targets_[added.node->mName.C_Str()].morph_targets.push_back(target);
    }
    return targets;
  }

  const aiScene& scene_;
  Format format_;
  const ColladaFacts& collada_;
  mesh::ModelBuilder& model_;
  Materials materials_;
  std::vector<Added> added_;
  ClipTargets targets_;
};

}  // namespace

Status ReadScene(const aiScene& scene, Format format, const TextFacts& facts, mesh::ModelBuilder& model) {
  const Affine space = AffineOf(scene.mRootNode->mTransformation);
  if (!FitsFloat(space) || !space.Inverse() || space.Mirrors())
    return Invalid("the file's unit of length is not a positive number",
                   "set the scene's unit, then export again");
  model.SetSpace(space);
  return SceneReader(scene, format, facts, model).Read();
}

}  // namespace galley::assimp
