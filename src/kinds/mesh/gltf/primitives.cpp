#include "kinds/mesh/gltf/primitives.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "kinds/mesh/gltf/constants.h"
#include "kinds/mesh/gltf/morphs.h"
#include "kinds/mesh/gltf/skins.h"
#include "kinds/mesh/renumber.h"

namespace galley::mesh::gltf {
namespace {

constexpr std::array<std::string_view, 6> kKeptAttributes = {"POSITION",   "NORMAL",     "TANGENT",
                                                             "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"};

std::vector<std::uint32_t> ToTriangleList(std::span<const std::uint32_t> indices, std::uint64_t mode) {
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
    const std::array<std::size_t, 3> strip = {i, i + 1 + i % 2, i + 2 - i % 2};
    const std::array<std::size_t, 3> fan = {i + 1, i + 2, 0};
    for (const std::size_t corner : mode == kTriangleStrip ? strip : fan) list.push_back(indices[corner]);
  }
  return list;
}

Status ReadAttributes(Vertices& vertices, std::span<const std::uint32_t> used, Surface& surface) {
  const auto read = [&]<typename Value>(std::string_view name, std::initializer_list<std::string_view> types,
                                        std::vector<Value>& values, Value fill = {}) -> Status {
    GALLEY_ASSIGN(const Accessor* accessor, vertices.Attribute(name, types));
    if (accessor != nullptr) values = accessor->Gather(used, fill);
    return {};
  };
  GALLEY_TRY(read("POSITION", {"VEC3"}, surface.positions));
  GALLEY_TRY(read("NORMAL", {"VEC3"}, surface.normals));
  GALLEY_TRY(read("TANGENT", {"VEC4"}, surface.tangents));
  GALLEY_TRY(read("TEXCOORD_0", {"VEC2"}, surface.uvs[0]));
  GALLEY_TRY(read("TEXCOORD_1", {"VEC2"}, surface.uvs[1]));
  return read("COLOR_0", {"VEC3", "VEC4"}, surface.colors, Float4{1, 1, 1, 1});
}

void WarnOfDroppedData(const Json& json, bool is_skinned, ModelBuilder& model) {
  const Json attributes = json["attributes"];
  for (const std::string_view name : attributes.Keys()) {
    // Joints and weights mean nothing without a skin. With one, a set that was not read is reported as
    // unread.
    const bool is_influence = name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
    if (is_influence && is_skinned) continue;
    attributes[name].PassOver();
    if (!is_influence && std::ranges::find(kKeptAttributes, name) == kKeptAttributes.end())
      model.WarnOfDroppedAttribute(name);
  }
  // Some exporters repeat the names of the mesh's morph targets here.
  if (const Json extras = json.Unrecorded()["extras"]; extras.Type() == JsonType::kObject)
    json["extras"]["targetNames"].PassOver();
}

}  // namespace

Result<Primitive> ReadPrimitive(const Document& file, const Json& json, std::size_t joint_count,
                                ModelBuilder& model) {
  Primitive primitive;
  const Json position = json.Required("attributes")["POSITION"];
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

  Vertices vertices(file, json);
  GALLEY_ASSIGN(std::vector<std::uint32_t> indices, vertices.Open());
  const bool is_list = mode == kTriangles || vertices.IsCompressed();
  if (is_list && indices.size() % 3 != 0) {
    return json.Reject(
        fmt::format("has {} corners, which is not a whole number of triangles", indices.size()));
  }
  primitive.surface.indices = is_list ? std::move(indices) : ToTriangleList(indices, mode);
  const std::vector<std::uint32_t> used = KeepUsedVertices(primitive.surface.indices);
  GALLEY_TRY(ReadAttributes(vertices, used, primitive.surface));
  GALLEY_ASSIGN(primitive.surface.morphs, ReadMorphDeltas(file, json, vertices, used, model));
  if (joint_count > 0) {
    GALLEY_ASSIGN(primitive.influences, ReadInfluences(file, json, vertices, used, joint_count));
  }
  WarnOfDroppedData(json, joint_count > 0, model);
  return primitive;
}

}  // namespace galley::mesh::gltf
