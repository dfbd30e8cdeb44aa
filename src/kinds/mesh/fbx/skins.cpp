#include "kinds/mesh/fbx/skins.h"

#include "base/try.h"

namespace galley::mesh::fbx {
namespace {

constexpr Omission kDualQuaternions{
    Omission::Weight::kWarning,
    "these meshes are skinned with dual quaternions, and a cooked mesh has only the weights, for linear "
    "skinning",
    "set the skinning method to linear, or have the game skin these meshes with dual quaternions"};
constexpr Omission kFurtherSkins{Omission::Weight::kWarning,
                                 "these meshes have several skins, and only the first is read",
                                 "bind each mesh to one skeleton"};
constexpr Omission kAdditiveWeights{
    Omission::Weight::kWarning,
    "these meshes have bones whose moves add up, and their weights are normalised instead",
    "bind the skin again, with normalised weights"};

Status AddCluster(const Object& object, std::vector<Cluster>& clusters) {
  object.MarkAsUsed();
  Cluster cluster;
  GALLEY_ASSIGN(cluster.points, Array<std::uint32_t>::Read(object.record->Child("Indexes")));
  GALLEY_ASSIGN(cluster.weights, Array<float>::Read(object.record->Child("Weights")));
  GALLEY_ASSIGN(const auto matrix, Array<double>::Read(object.record->Child("Transform")));
  const std::vector<const Object*> bones = object.Sources("Model");
  if (matrix.size() > 16) return Invalid("a matrix of its skin has more than 16 numbers", kDecimalCommaHelp);
  if (bones.empty() || matrix.size() < 16) {
    if (cluster.weights.empty()) return {};
    return Invalid("its skin uses a bone that is not in the file",
                   "export the skeleton together with the mesh");
  }
  if (cluster.points.size() != cluster.weights.size())
    return Invalid(
        "the bone " + bones.front()->Place() + " does not have one weight for each of its vertices",
        "export the model again");
  cluster.bone = bones.front();
  cluster.to_bone = Affine::FromColumns(matrix.Tuples<16>().front());
  clusters.push_back(std::move(cluster));
  return {};
}

}  // namespace

Result<std::vector<Cluster>> ReadSkin(const Object& mesh, std::string_view name, ModelBuilder& model) {
  std::vector<Cluster> clusters;
  for (const Object* skin : mesh.Sources("Deformer", "Skin")) {
    const std::vector<const Object*> objects = skin->Sources("Deformer", "Cluster");
    if (!clusters.empty()) {
      if (!objects.empty()) model.Report(kFurtherSkins, name);
      continue;
    }
    skin->MarkAsUsed();
    const std::string_view method = skin->record->Child("SkinningType").Text();
    // In a blend, these are each point's share of dual quaternions.
    GALLEY_ASSIGN(const auto shares, Array<float>::Read(skin->record->Child("BlendWeights")));
    skin->record->Child("Indexes");
    if (method == "DualQuaternion" ||
        (method == "Blend" && std::ranges::any_of(shares.Numbers(), [](float share) { return share > 0; })))
      model.Report(kDualQuaternions, name);
    for (const Object* object : objects) {
      if (object->record->Child("Mode").Text() == "Additive") model.Report(kAdditiveWeights, name);
      GALLEY_TRY(AddCluster(*object, clusters));
    }
  }
  return clusters;
}

}  // namespace galley::mesh::fbx
