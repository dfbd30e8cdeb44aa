#include "kinds/mesh/gltf/instances.h"

#include <fmt/core.h>

#include "base/try.h"
#include "geometry/trs.h"

namespace galley::mesh::gltf {

Result<std::vector<Affine>> ReadInstances(const Document& file, const Json& node) {
  const Json attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  if (!attributes) return std::vector<Affine>();

  std::vector<JointTransform> instances;
  const auto read = [&](std::string_view name, std::string_view type, auto member) -> Status {
    const Json index = attributes[name];
    if (!index) return {};
    GALLEY_ASSIGN(const Accessor* accessor, file.accessors.Get(index, {type}));
    if (!instances.empty() && accessor->count != instances.size()) {
      return index.Reject(fmt::format("({}) has {} elements, for {} instances", accessor->Place(),
                                      accessor->count, instances.size()));
    }
    GALLEY_TRY(file.accessors.Reserve(attributes, std::uint64_t{accessor->count} * sizeof(Affine)));
    instances.resize(accessor->count);
    for (std::uint32_t i = 0; i < accessor->count; ++i) accessor->Read(i, instances[i].*member);
    return {};
  };
  GALLEY_TRY(read("TRANSLATION", "VEC3", &JointTransform::translation));
  GALLEY_TRY(read("ROTATION", "VEC4", &JointTransform::rotation));
  GALLEY_TRY(read("SCALE", "VEC3", &JointTransform::scale));

  std::vector<Affine> transforms;
  transforms.reserve(instances.size());
  for (const JointTransform& instance : instances) transforms.push_back(ToAffine(instance));
  return transforms;
}

}  // namespace galley::mesh::gltf
