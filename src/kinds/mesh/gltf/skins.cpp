#include "kinds/mesh/gltf/skins.h"

#include <fmt/core.h>

#include "base/try.h"
#include "kinds/mesh/import/bake.h"

namespace galley::mesh::gltf {
namespace {

/// Four joints and their weights, for each vertex.
struct Influences {
  std::vector<Float4> joints;
  std::vector<Float4> weights;
};

Result<Skin> ReadSkin(const Json& json, const std::vector<Node>& nodes, Accessors& accessors) {
  Skin skin;
  for (const Json& item : json.Required("joints").Items()) {
    const std::optional<std::size_t> joint = item.IndexInto("nodes", nodes.size());
    if (!joint) return item.Reject("is missing");
    skin.joints.push_back(*joint);
    skin.rest_pose.push_back(nodes[*joint].world);
  }
  const Json index = json["inverseBindMatrices"];
  if (!index) return skin;
  GALLEY_ASSIGN(const Accessor* matrices, accessors.Get(index, {"MAT4"}));
  if (matrices->count < skin.joints.size()) {
    return index.Reject(fmt::format("has {} matrices for {} joints", matrices->count, skin.joints.size()));
  }
  for (std::uint32_t i = 0; i < skin.joints.size(); ++i) {
    std::array<float, 16> columns{};
    matrices->Read(i, columns);
    skin.rest_pose[i] = skin.rest_pose[i] * Affine::FromColumns(columns);
  }
  return skin;
}

Result<std::vector<Influences>> ReadInfluences(const Primitive& primitive, std::size_t joint_count,
                                               Accessors& accessors) {
  std::vector<Influences> sets;
  while (true) {
    const std::string joints_name = fmt::format("JOINTS_{}", sets.size());
    GALLEY_ASSIGN(const Accessor* joints, primitive.Attribute(accessors, joints_name, {"VEC4"}));
    GALLEY_ASSIGN(const Accessor* weights,
                  primitive.Attribute(accessors, fmt::format("WEIGHTS_{}", sets.size()), {"VEC4"}));
    if (joints == nullptr || weights == nullptr) return sets;
    sets.push_back({joints->Gather<4>(primitive.used), weights->Gather<4>(primitive.used)});
    for (std::size_t vertex = 0; vertex < primitive.used.size(); ++vertex) {
      for (std::size_t i = 0; i < 4; ++i) {
        const double joint = sets.back().joints[vertex][i];
        if (sets.back().weights[vertex][i] > 0 && !(joint >= 0 && joint < static_cast<double>(joint_count))) {
          return primitive.attributes[joints_name].Reject(
              fmt::format("holds {}, which is out of range for a skin of {} joints", joint, joint_count));
        }
      }
    }
  }
}

Affine Blend(const std::vector<Influences>& sets, std::size_t vertex, const Skin& skin,
             const Affine& unweighted) {
  Affine sum{{}, {}, {}, {}};
  double total = 0;
  for (const Influences& set : sets) {
    for (std::size_t i = 0; i < 4; ++i) {
      const double weight = set.weights[vertex][i];
      if (!(weight > 0)) continue;
      const Affine& joint = skin.rest_pose[static_cast<std::size_t>(set.joints[vertex][i])];
      sum = {sum.x + joint.x * weight, sum.y + joint.y * weight, sum.z + joint.z * weight,
             sum.origin + joint.origin * weight};
      total += weight;
    }
  }
  if (total == 0) return unweighted;
  const double scale = 1 / total;
  return {sum.x * scale, sum.y * scale, sum.z * scale, sum.origin * scale};
}

}  // namespace

Result<std::vector<Skin>> ReadSkins(const Json& root, const std::vector<Node>& nodes, Accessors& accessors) {
  std::vector<Skin> skins;
  for (const Json& json : root["skins"].Items()) {
    GALLEY_ASSIGN(Skin skin, ReadSkin(json, nodes, accessors));
    skins.push_back(std::move(skin));
  }
  return skins;
}

Status BakeSkin(Primitive& primitive, const Skin& skin, const Affine& unweighted, Accessors& accessors) {
  GALLEY_ASSIGN(const std::vector<Influences> sets, ReadInfluences(primitive, skin.joints.size(), accessors));
  return BakePose(primitive.surface,
                  [&](std::size_t vertex) { return Blend(sets, vertex, skin, unweighted); });
}

}  // namespace galley::mesh::gltf
