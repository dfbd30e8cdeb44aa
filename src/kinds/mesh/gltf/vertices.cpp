#include "kinds/mesh/gltf/vertices.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/try.h"

namespace galley::mesh::gltf {

Result<std::vector<std::uint32_t>> Vertices::Open() {
  if (draco_) GALLEY_TRY(Decompress());
  GALLEY_ASSIGN(const Accessor* positions, Find("POSITION", {"VEC3"}));
  count_ = positions->count;
  if (!draco_) return ReadIndices();
  if (std::ranges::any_of(decoded_.indices, [&](std::uint32_t index) { return index >= count_; }))
    return draco_.Reject(fmt::format("holds an index that is out of range for {} vertices", count_));
  return std::move(decoded_.indices);
}

Result<const Accessor*> Vertices::Attribute(std::string_view name,
                                            std::initializer_list<std::string_view> types) {
  const Json index = attributes_[name];
  if (!index) return nullptr;
  GALLEY_ASSIGN(const Accessor* accessor, Find(name, types));
  return CheckCount(index, accessor);
}

Result<const Accessor*> Vertices::Deltas(const Json& target, std::string_view name) {
  const Json index = target[name];
  if (!index) return nullptr;
  GALLEY_ASSIGN(const Accessor* accessor, file_.accessors.Get(index, {"VEC3"}));
  return CheckCount(index, accessor);
}

Status Vertices::Decompress() {
  if (file_.decode_draco == nullptr) return draco_.Reject("is not listed in extensionsUsed");
  GALLEY_ASSIGN(const BufferView view, file_.buffers.View(draco_["bufferView"]));
  Result<DracoMesh> mesh = file_.decode_draco(view.bytes);
  if (!mesh) return draco_.Reject(fmt::format("cannot be decoded ({})", mesh.GetError().message));
  decoded_ = *std::move(mesh);
  // The primitive's own attributes say which of these are dropped, and its indices are only a fallback.
  draco_["attributes"].PassOver();
  primitive_["indices"].PassOver();
  return {};
}

Result<const Accessor*> Vertices::Find(std::string_view name, std::initializer_list<std::string_view> types) {
  const Json id = draco_["attributes"][name];
  if (!id) return file_.accessors.Get(attributes_[name], types);
  const auto values = decoded_.attributes.find(id.Whole());
  if (values == decoded_.attributes.end()) return id.Reject("names no attribute of the Draco data");
  GALLEY_ASSIGN(Accessor accessor, file_.accessors.Over(attributes_[name], types, values->second));
  return &over_decoded_.emplace_back(std::move(accessor));
}

Result<const Accessor*> Vertices::CheckCount(const Json& index, const Accessor* accessor) const {
  if (accessor->count == count_) return accessor;
  return index.Reject(
      fmt::format("({}) has {} elements, but POSITION has {}", accessor->Place(), accessor->count, count_));
}

Result<std::vector<std::uint32_t>> Vertices::ReadIndices() const {
  const Json json = primitive_["indices"];
  if (!json) {
    std::vector<std::uint32_t> indices(count_);
    std::iota(indices.begin(), indices.end(), 0U);
    return indices;
  }
  GALLEY_ASSIGN(const Accessor* accessor, file_.accessors.Get(json, {"SCALAR"}));
  if (!accessor->IsUnsigned())
    return json.Reject(fmt::format("names {}, which is not of unsigned integers", accessor->Place()));
  const std::uint64_t restart = (std::uint64_t{1} << (8 * accessor->element_size)) - 1;
  std::vector<std::uint32_t> indices(accessor->count);
  for (std::uint32_t i = 0; i < accessor->count; ++i) {
    indices[i] = accessor->Unsigned(i);
    if (indices[i] == restart) {
      return json.Reject(
          fmt::format("({}) holds {}, the index that restarts a strip, which is out of range in glTF",
                      accessor->Place(), restart));
    }
    if (indices[i] >= count_) {
      return json.Reject(fmt::format("({}) holds the index {}, which is out of range for {} vertices",
                                     accessor->Place(), indices[i], count_));
    }
  }
  return indices;
}

}  // namespace galley::mesh::gltf
