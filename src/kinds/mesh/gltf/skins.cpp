#include "kinds/mesh/gltf/skins.h"

#include <fmt/core.h>

#include "base/try.h"

namespace galley::mesh::gltf {

Result<std::vector<std::size_t>> ReadJoints(const Json& skin, std::size_t node_count) {
  std::vector<std::size_t> joints;
  for (const Json& item : skin.Required("joints").Items()) {
    const std::optional<std::size_t> joint = item.IndexInto("nodes", node_count);
    if (!joint) return item.Reject("is missing");
    joints.push_back(*joint);
  }
  GALLEY_TRY(skin.Check());
  return joints;
}

Result<std::vector<Affine>> ReadInverseBinds(const Document& file, const Json& skin,
                                             std::size_t joint_count) {
  std::vector<Affine> inverse_binds(joint_count);
  const Json index = skin["inverseBindMatrices"];
  if (!index) return inverse_binds;
  GALLEY_ASSIGN(const Accessor* matrices, file.accessors.Get(index, {"MAT4"}));
  if (matrices->count < joint_count)
    return index.Reject(fmt::format("has {} matrices for {} joints", matrices->count, joint_count));
  for (std::uint32_t i = 0; i < joint_count; ++i) {
    std::array<float, 16> columns{};
    matrices->Read(i, columns);
    inverse_binds[i] = Affine::FromColumns(columns);
  }
  return inverse_binds;
}

Result<std::vector<Influence>> ReadInfluences(const Document& file, const Json& primitive, Vertices& vertices,
                                              std::span<const std::uint32_t> used, std::size_t joint_count) {
  std::vector<Influence> influences;
  for (std::size_t set = 0;; ++set) {
    const std::string joints_name = fmt::format("JOINTS_{}", set);
    const std::string weights_name = fmt::format("WEIGHTS_{}", set);
    GALLEY_ASSIGN(const Accessor* joints, vertices.Attribute(joints_name, {"VEC4"}));
    GALLEY_ASSIGN(const Accessor* weights, vertices.Attribute(weights_name, {"VEC4"}));
    if (joints == nullptr && weights == nullptr) return influences;
    if (joints == nullptr || weights == nullptr)
      return primitive["attributes"][joints == nullptr ? joints_name : weights_name].Reject("is missing");

    const std::size_t before = influences.size();
    for (std::uint32_t vertex = 0; vertex < used.size(); ++vertex) {
      Float4 joint{};
      Float4 weight{};
      joints->Read(used[vertex], joint);
      weights->Read(used[vertex], weight);
      for (std::size_t i = 0; i < 4; ++i) {
        if (!(weight[i] > 0)) continue;
        if (!(joint[i] >= 0 && joint[i] < static_cast<double>(joint_count))) {
          return primitive["attributes"][joints_name].Reject(
              fmt::format("holds {}, which is out of range for a skin of {} joints", joint[i], joint_count));
        }
        influences.push_back({vertex, static_cast<std::uint32_t>(joint[i]), weight[i]});
      }
    }
    GALLEY_TRY(file.accessors.Reserve(primitive, (influences.size() - before) * 3));
  }
}

}  // namespace galley::mesh::gltf
