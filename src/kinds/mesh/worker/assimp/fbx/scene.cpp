#include "kinds/mesh/worker/assimp/fbx/scene.h"

#include <assimp/Importer.hpp>

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/worker/assimp/fbx/lone_material.h"
#include "kinds/mesh/worker/assimp/fbx/space.h"
#include "kinds/mesh/worker/assimp/fbx/takes.h"
#include "kinds/mesh/worker/assimp/materials.h"
#include "kinds/mesh/worker/assimp/surfaces.h"

namespace galley::fbx {
namespace {

mesh::NodeRole RoleOf(const Object& object) {
  const std::string_view type = object.subtype;
  if (type == "LimbNode" || type == "Limb" || type == "Root") return mesh::NodeRole::kJoint;
  return type.starts_with("Camera") || type == "Light" ? mesh::NodeRole::kOther : mesh::NodeRole::kObject;
}

/// Assimp's nodes in the order of ours. Names cannot pair them, since they need not differ.
Result<std::vector<const aiNode*>> PairNodes(const Document& document, std::span<const Node> nodes,
                                             const aiScene& scene) {
  std::vector<const aiNode*> paired;
  for (std::vector<const aiNode*> stack = {scene.mRootNode}; !stack.empty();) {
    const aiNode* node = stack.back();
    stack.pop_back();
    const Object& object = paired.empty() ? document.Scene() : *nodes[paired.size() - 1].object;
    if (node->mNumChildren != ChildrenOf(object).size())
      return Invalid((paired.empty() ? "the scene" : object.Place()) + " has a child that cannot be read",
                     "export the model again");
    paired.push_back(node);
    for (unsigned i = node->mNumChildren; i-- > 0;) stack.push_back(node->mChildren[i]);
  }
  paired.erase(paired.begin());
  return paired;
}

std::vector<const Object*> ClustersOf(const Object& model) {
  std::vector<const Object*> clusters;
  for (const Object* geometry : model.Sources("Geometry", "Mesh")) {
    // Of several skins, Assimp reads the last.
    const std::vector<const Object*> skins = geometry->Sources("Deformer", "Skin");
    if (!skins.empty())
      std::ranges::copy(skins.back()->Sources("Deformer", "Cluster"), std::back_inserter(clusters));
  }
  return clusters;
}

/// Assimp's name for a shape is its channel's or its own, at times with the start cut off.
bool IsCalled(const Shape& shape, std::string_view name) {
  return shape.channel->name.ends_with(name) || shape.geometry->name.ends_with(name) ||
         name.ends_with("::") || name.ends_with(shape.geometry->name);
}

void WeighShapes(const Object& model, std::span<const Shape> shapes, mesh::Surface& surface) {
  for (mesh::MorphDeltas& morph : surface.morphs) {
    const Shape& shape = *std::ranges::find(shapes, morph.target, &Shape::target);
    const std::map<Float3, float> weights = shape.PointWeights(*model.Sources("Geometry", "Mesh").front());
    for (std::size_t vertex = 0; !weights.empty() && vertex < surface.positions.size(); ++vertex) {
      if (const auto weight = weights.find(surface.positions[vertex]); weight != weights.end())
        morph.positions[vertex] = Narrow(Widen(morph.positions[vertex]) * weight->second);
    }
  }
}

bool Varies(const Track& track) {
  const std::size_t size = ComponentsOf(track.channel);
  for (std::size_t i = size; i < track.values.size(); ++i) {
    if (std::abs(track.values[i] - track.values[i % size]) > 1e-4F * (1 + std::abs(track.values[i])))
      return true;
  }
  return false;
}

class FbxSceneReader {
 public:
  FbxSceneReader(const Document& document, std::span<const Node> nodes, const aiScene& scene,
                 mesh::ModelBuilder& model)
      : document_(document), nodes_(nodes), scene_(scene), model_(model), materials_(scene, model) {}

  Status Read() {
    GALLEY_ASSIGN(const std::vector<const aiNode*> paired, PairNodes(document_, nodes_, scene_));
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      index_of_[nodes_[i].object] = i;
      first_shapes_.push_back(shapes_.size());
      std::ranges::move(ReadShapes(*nodes_[i].object), std::back_inserter(shapes_));
    }
    first_shapes_.push_back(shapes_.size());
    GALLEY_ASSIGN(Takes takes, ReadTakes(document_, nodes_, shapes_, model_));

    std::vector<bool> is_dropped;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const auto parent = nodes_[i].parent;
      is_dropped.push_back(parent && (is_dropped[*parent] ||
                                      (nodes_[*parent].object->subtype == "LodGroup" && i != *parent + 1)));
      AddNode(i, takes.animated[i], is_dropped[i] ? mesh::NodeRole::kOther : RoleOf(*nodes_[i].object));
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (is_dropped[i]) {
        model_.Note("only the first level of an LOD group is read", "galley makes the other levels itself");
      } else if (const Status added = AddMeshes(i, *paired[i]); !added) {
        return Within(nodes_[i].object->Place(), added.GetError());
      }
    }
    for (mesh::SourceClip& clip : takes.clips) GALLEY_TRY(AddClip(std::move(clip)));
    return {};
  }

 private:
  void AddNode(std::size_t index, bool is_animated, mesh::NodeRole role) {
    const Node& node = nodes_[index];
    const LocalTransform local = Evaluate(nodes_, index, [&](std::size_t each) { return nodes_[each].rest; });
    mesh::SourceNode added{.name = std::string(node.object->name),
                           .local = local.parts,
                           .role = role,
                           .place = node.object->Place()};
    if (node.parent) added.parent = static_cast<mesh::NodeIndex>(*node.parent);
    if (local.sheared && (is_animated || role == mesh::NodeRole::kJoint)) {
      WarnOfShear(node, model_);
    } else if (local.sheared) {
      added.local = *local.sheared;
    }
    model_.AddNode(std::move(added));
  }

  Status AddMeshes(std::size_t index, const aiNode& paired) {
    const Node& node = nodes_[index];
    const std::span<Shape> shapes =
        std::span(shapes_).subspan(first_shapes_[index], first_shapes_[index + 1] - first_shapes_[index]);
    GALLEY_TRY(CheckGeometry(*node.object, paired));
    assimp::JointsByName joints;
    GALLEY_ASSIGN(const std::optional<mesh::SkinIndex> skin, AddSkin(node, joints));
    for (const unsigned mesh_index : std::span(paired.mMeshes, paired.mNumMeshes)) {
      const aiMesh& source = *scene_.mMeshes[mesh_index];
      GALLEY_ASSIGN(mesh::SourceSurface surface,
                    assimp::ReadSurface(source, joints, MorphTargets(index, source, shapes), model_));
      if (surface.surface.indices.empty()) continue;
      WeighShapes(*node.object, shapes, surface.surface);
      surface.node = static_cast<mesh::NodeIndex>(index);
      surface.material = MaterialOf(mesh_index, *node.object);
      surface.offset = node.ToFrame() * node.Geometric();
      surface.skin = skin;
      surface.place = node.object->Place();
      GALLEY_TRY(model_.AddSurface(std::move(surface)));
    }
    for (const Shape& shape : shapes) {
      if (!shape.target)
        model_.Warn("the blend shape " + shape.channel->Place() + " cannot be read, and is left out",
                    "export it with its normals");
    }
    return {};
  }

  /// Assimp passes over geometry that it cannot read.
  Status CheckGeometry(const Object& object, const aiNode& paired) {
    for (const Object* geometry : object.Sources("Geometry")) {
      const Value& corners = geometry->record->Child("PolygonVertexIndex").At(0);
      const bool has_faces =
          corners.integer > 0 || (corners.type == '*' && corners.bytes.find('-') != std::string_view::npos);
      if (has_faces && paired.mNumMeshes == 0)
        return Invalid("its mesh is damaged: an index is out of range, or an array is too short",
                       "export the model again");
      if (geometry->subtype.find("Nurbs") != std::string_view::npos || geometry->subtype == "Patch")
        model_.Warn("NURBS and patches are skipped", "convert them to polygons");
    }
    return {};
  }

  Result<std::optional<mesh::SkinIndex>> AddSkin(const Node& node, assimp::JointsByName& joints) {
    mesh::SourceSkin skin;
    for (const Object* cluster : ClustersOf(*node.object)) {
      const std::vector<const Object*> bones = cluster->Sources("Model");
      const std::vector<double> numbers = cluster->record->Child("Transform").Reals();
      std::array<double, 16> to_bone{};
      if (bones.empty() || !index_of_.contains(bones.front()) || numbers.size() != to_bone.size()) {
        if (cluster->record->Child("Weights").Reals().empty()) continue;
        return Invalid("its skin uses a bone that is not in the file",
                       "export the skeleton together with the mesh");
      }
      if (!joints.emplace(bones.front()->name, static_cast<std::uint32_t>(skin.joints.size())).second)
        return Invalid("two bones of its skin are both called " + bones.front()->Place(),
                       "rename one of them");
      std::ranges::copy(numbers, to_bone.begin());
      const std::size_t bone = index_of_.at(bones.front());
      skin.joints.push_back(static_cast<mesh::NodeIndex>(bone));
      skin.inverse_binds.push_back(nodes_[bone].ToFrame() * Affine::FromColumns(to_bone) * node.Geometric());
    }
    return skin.joints.empty() ? std::nullopt : std::optional(model_.AddSkin(std::move(skin)));
  }

  assimp::MorphTargets MorphTargets(std::size_t node, const aiMesh& source, std::span<Shape> shapes) {
    assimp::MorphTargets targets;
    std::vector<bool> is_taken(shapes.size());
    for (const aiAnimMesh* morph : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
      std::size_t i = 0;
      while (i < shapes.size() && (is_taken[i] || !IsCalled(shapes[i], morph->mName.C_Str()))) ++i;
      targets.emplace_back();
      if (i == shapes.size()) continue;
      Shape& shape = shapes[i];
      if (!shape.target)
        shape.target = model_.AddMorphTarget(
            {shape.name, static_cast<mesh::NodeIndex>(node), shape.WeightAt(shape.RestPercent())});
      is_taken[i] = true;
      targets.back() = shape.target;
    }
    return targets;
  }

  /// Materials belong to nodes, but Assimp gives every instance of a mesh those of the first.
  std::size_t MaterialOf(unsigned mesh_index, const Object& object) {
    const unsigned given = scene_.mMeshes[mesh_index]->mMaterialIndex;
    const std::vector<const Object*> firsts =
        first_users_.emplace(mesh_index, &object).first->second->Sources("Material");
    const std::vector<const Object*> own = object.Sources("Material");
    const aiString name = scene_.mMaterials[given]->GetName();
    const auto slot =
        static_cast<std::size_t>(std::ranges::find(firsts, name.C_Str(), &Object::name) - firsts.begin());
    if (slot >= own.size() || (slot < firsts.size() && own[slot] == firsts[slot]) || own == firsts)
      return materials_.Get(given);
    for (unsigned i = 0; i < scene_.mNumMaterials; ++i) {
      if (own[slot]->name == scene_.mMaterials[i]->GetName().C_Str()) return materials_.Get(i);
    }
    if (const auto known = lone_materials_.find(own[slot]); known != lone_materials_.end())
      return known->second;
    const std::string text = FileWithOnly(document_, *own[slot]);
    Assimp::Importer reader;
    const aiScene* lone = reader.ReadFileFromMemory(text.data(), text.size(), 0, "fbx");
    if (lone != nullptr && lone->mNumMaterials == 1)
      return lone_materials_[own[slot]] = materials_.Add(*lone->mMaterials[0]);
    model_.Warn(
        "the material " + own[slot]->Place() + " cannot be read, and that of the first instance is used",
        "make the instance a mesh of its own");
    return materials_.Get(given);
  }

  Status AddClip(mesh::SourceClip clip) {
    std::erase_if(clip.tracks, [&](const Track& track) {
      return track.channel == TrackChannel::kWeight && !shapes_[track.target].target;
    });
    for (Track& track : clip.tracks) {
      if (track.channel == TrackChannel::kWeight) {
        track.target = shapes_[track.target].target.value_or(0);
      } else if (const Object& object = *nodes_[track.target].object;
                 Varies(track) && ChildrenOf(object).empty() && !ClustersOf(object).empty()) {
        model_.Warn(object.Place() + " is skinned, so it follows its bones and not its own keys",
                    "put those keys on the root bone instead");
      }
    }
    return model_.AddClip(std::move(clip));
  }

  const Document& document_;
  std::span<const Node> nodes_;
  const aiScene& scene_;
  mesh::ModelBuilder& model_;
  assimp::Materials materials_;
  std::map<const Object*, std::size_t> index_of_;
  std::map<unsigned, const Object*> first_users_;
  std::map<const Object*, std::size_t> lone_materials_;
  std::vector<Shape> shapes_;
  std::vector<std::size_t> first_shapes_;  ///< For each node, and one more.
};

}  // namespace

Status ReadScene(const Document& document, std::span<const Node> nodes, const aiScene& scene,
                 mesh::ModelBuilder& model) {
  GALLEY_ASSIGN(const Affine space, ToCanonicalSpace(document.Settings()));
  model.SetSpace(space);
  return FbxSceneReader(document, nodes, scene, model).Read();
}

}  // namespace galley::fbx
