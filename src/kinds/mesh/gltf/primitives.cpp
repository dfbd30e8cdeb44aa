#include "kinds/mesh/gltf/primitives.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"
#include "kinds/mesh/import/bake.h"

namespace galley::mesh::gltf {
namespace {

constexpr std::array<std::string_view, 6> kKeptAttributes = {"POSITION",   "NORMAL",     "TANGENT",
                                                             "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};

Result<std::vector<std::uint32_t>> ReadIndices(const Json& json, Accessors& accessors,
                                               std::uint32_t vertex_count) {
  if (!json) {
    std::vector<std::uint32_t> indices(vertex_count);
    std::iota(indices.begin(), indices.end(), 0U);
    return indices;
  }
  GALLEY_ASSIGN(const Accessor* accessor, accessors.Get(json, {"SCALAR"}));
  if (!accessor->IsUnsigned())
    return json.Reject(fmt::format("names {}, which is not of unsigned integers", accessor->place));
  const std::uint64_t restart = (std::uint64_t{1} << (8 * accessor->element_size)) - 1;
  std::vector<std::uint32_t> indices(accessor->count);
  for (std::uint32_t i = 0; i < accessor->count; ++i) {
    indices[i] = accessor->Unsigned(i);
    if (indices[i] == restart) {
      return json.Reject(
          fmt::format("({}) holds {}, the index that restarts a strip, which is out of range in glTF",
                      accessor->place, restart));
    }
    if (indices[i] >= vertex_count) {
      return json.Reject(fmt::format("({}) holds the index {}, which is out of range for {} vertices",
                                     accessor->place, indices[i], vertex_count));
    }
  }
  return indices;
}

std::vector<std::uint32_t> ToTriangleList(std::vector<std::uint32_t> indices, std::uint64_t mode) {
  if (mode == kTriangles) return indices;
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
    const std::array<std::size_t, 3> strip = {i, i + 1 + i % 2, i + 2 - i % 2};
    const std::array<std::size_t, 3> fan = {i + 1, i + 2, 0};
    for (const std::size_t corner : mode == kTriangleStrip ? strip : fan) list.push_back(indices[corner]);
  }
  return list;
}

Status ReadAttributes(Primitive& primitive, Accessors& accessors) {
  const auto read = [&]<typename Value>(std::string_view name, std::initializer_list<std::string_view> types,
                                        std::vector<Value>& values, Value fill = {}) -> Status {
    GALLEY_ASSIGN(const Accessor* accessor, primitive.Attribute(accessors, name, types));
    if (accessor != nullptr) values = accessor->Gather(primitive.used, fill);
    return {};
  };
  Surface& surface = primitive.surface;
  GALLEY_TRY(read("POSITION", {"VEC3"}, surface.positions));
  GALLEY_TRY(read("NORMAL", {"VEC3"}, surface.normals));
  GALLEY_TRY(read("TANGENT", {"VEC4"}, surface.tangents));
  GALLEY_TRY(read("TEXCOORD_0", {"VEC2"}, surface.uvs[0]));
  GALLEY_TRY(read("TEXCOORD_1", {"VEC2"}, surface.uvs[1]));
  return read("COLOR_0", {"VEC3", "VEC4"}, surface.colors, Float4{1, 1, 1, 1});
}

void WarnOfDroppedData(const Json& json, ModelBuilder& model) {
  for (const std::string_view name : json["attributes"].Keys()) {
    if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) continue;
    if (std::ranges::find(kKeptAttributes, name) == kKeptAttributes.end()) model.WarnOfDroppedAttribute(name);
  }
}

}  // namespace

Result<const Accessor*> Primitive::Attribute(Accessors& accessors, std::string_view name,
                                             std::initializer_list<std::string_view> types) const {
  const Json index = attributes[name];
  if (!index) return nullptr;
  GALLEY_ASSIGN(const Accessor* accessor, accessors.Get(index, types));
  if (accessor->count != vertex_count) {
    return index.Reject(fmt::format("({}) has {} elements, but POSITION has {}", accessor->place,
                                    accessor->count, vertex_count));
  }
  return accessor;
}

Result<Primitive> ReadPrimitive(const Json& json, Accessors& accessors, ModelBuilder& model) {
  Primitive primitive{json.Required("attributes")};
  const Json position = primitive.attributes["POSITION"];
  const std::uint64_t mode = json["mode"].Whole(kTriangles);
  GALLEY_TRY(json.Check());
  if (mode > kTriangleFan) return json["mode"].Reject("is not a primitive mode of glTF");
  if (mode < kTriangles) {
    model.WarnOfPointsAndLines();
    return primitive;
  }
  if (!position) {
    model.Warn(json.Place() + " has no POSITION, and is skipped", "export the model again");
    return primitive;
  }

  GALLEY_ASSIGN(const Accessor* positions, accessors.Get(position, {"VEC3"}));
  primitive.vertex_count = positions->count;
  GALLEY_ASSIGN(std::vector<std::uint32_t> indices,
                ReadIndices(json["indices"], accessors, positions->count));
  if (mode == kTriangles && indices.size() % 3 != 0) {
    return json.Reject(
        fmt::format("has {} corners, which is not a whole number of triangles", indices.size()));
  }
  primitive.surface.indices = ToTriangleList(std::move(indices), mode);
  primitive.used = KeepUsedVertices(primitive.surface.indices);
  GALLEY_TRY(ReadAttributes(primitive, accessors));
  WarnOfDroppedData(json, model);
  return primitive;
}

}  // namespace galley::mesh::gltf
