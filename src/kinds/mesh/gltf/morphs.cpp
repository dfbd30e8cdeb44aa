#include "kinds/mesh/gltf/morphs.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"

namespace galley::mesh::gltf {
namespace {

/// They are a convention within `extras`, which may hold anything.
std::vector<Json> TargetNames(const Json& mesh) {
  const Json extras = mesh["extras"];
  if (extras.Type() != JsonType::kObject || extras["targetNames"].Type() != JsonType::kArray) return {};
  return extras["targetNames"].Items();
}

}  // namespace

std::vector<SourceMorphTarget> ReadMorphTargets(const Json& mesh, const Json& node) {
  std::size_t count = 0;
  for (const Json& primitive : mesh["primitives"].Items())
    count = std::max(count, primitive["targets"].Items().size());
  if (count == 0) return {};

  std::vector<SourceMorphTarget> targets(count);
  const std::vector<Json> names = TargetNames(mesh);
  const std::vector<Json> weights = (node["weights"] ? node : mesh)["weights"].Items();
  for (std::size_t i = 0; i < count; ++i) {
    if (i < names.size() && names[i].Type() == JsonType::kText) targets[i].name = names[i].Text();
    if (i < weights.size()) targets[i].weight = weights[i].Number(0);
  }
  return targets;
}

Result<std::vector<MorphDeltas>> ReadMorphDeltas(const Document& file, const Json& primitive,
                                                 Vertices& vertices, std::span<const std::uint32_t> used,
                                                 ModelBuilder& model) {
  std::vector<MorphDeltas> morphs;
  std::uint32_t index = 0;
  for (const Json& target : primitive["targets"].Items()) {
    MorphDeltas morph{.target = index++};
    for (const std::string_view name : target.Keys()) {
      std::vector<Float3>* deltas = name == "POSITION"  ? &morph.positions
                                    : name == "NORMAL"  ? &morph.normals
                                    : name == "TANGENT" ? &morph.tangents
                                                        : nullptr;
      if (deltas == nullptr) {
        target[name].PassOver();
        model.Warn(fmt::format("what morph targets do to {} is dropped", name),
                   "a morph target moves positions, normals and tangents: animate the rest in the material");
        continue;
      }
      GALLEY_ASSIGN(const Accessor* accessor, vertices.Deltas(target, name));
      if (accessor == nullptr || (accessor->bytes.empty() && accessor->sparse_indices.empty())) continue;
      GALLEY_TRY(file.accessors.Reserve(target, used.size() * 3));
      std::vector<Float3> values = accessor->Gather<3>(used);
      if (std::ranges::any_of(values, [](const Float3& delta) { return delta != Float3{}; }))
        *deltas = std::move(values);
    }
    if (!morph.positions.empty() || !morph.normals.empty() || !morph.tangents.empty())
      morphs.push_back(std::move(morph));
  }
  return morphs;
}

bool HasMorphTargets(const Json& mesh) {
  return std::ranges::any_of(mesh.Unrecorded()["primitives"].Items(),
                             [](const Json& primitive) { return !primitive["targets"].Items().empty(); });
}

}  // namespace galley::mesh::gltf
