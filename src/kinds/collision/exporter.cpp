#include "kinds/collision/exporter.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "kinds/collision/shape.h"
#include "kinds/skeleton/json_values.h"

namespace galley::collision {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 5> kShapeNames = {"box", "sphere", "capsule", "hull", "mesh"};
constexpr std::array<const char*, 5> kShapePlurals = {"boxes", "spheres", "capsules", "hulls", "meshes"};

Json BoundsToJson(const Bounds& bounds) {
  return {{"min", AsPrinted(bounds.min)}, {"max", AsPrinted(bounds.max)}};
}

Json ShapeToJson(const CollisionShape& shape, const CollisionView& view) {
  Json json = {{"type", kShapeNames.at(static_cast<std::size_t>(shape.type))},
               {"name", ValidUtf8(shape.name)},
               {"part", shape.part ? Json(*shape.part) : Json()},
               {"trigger", shape.is_trigger},
               {"surface", ValidUtf8(view.SurfaceName(shape.surface))},
               {"bounds", BoundsToJson(shape.bounds)}};
  if (shape.vertices.empty()) {
    json.update({{"center", AsPrinted(shape.center)}, {"rotation", AsPrinted(shape.rotation)}});
    if (shape.type == ShapeType::kBox) json["half_extents"] = AsPrinted(shape.half_extents);
    if (shape.type != ShapeType::kBox) json["radius"] = AsPrinted(shape.radius);
    if (shape.type == ShapeType::kCapsule) json["half_height"] = AsPrinted(shape.half_height);
    return json;
  }
  for (const Float3& vertex : shape.vertices) json["vertices"].push_back(AsPrinted(vertex));
  json["indices"] = std::vector(shape.indices.begin(), shape.indices.end());
  for (const HullPlane& plane : shape.planes)
    json["planes"].push_back({{"normal", AsPrinted(plane.normal)}, {"distance", AsPrinted(plane.distance)}});
  for (const std::uint16_t surface : shape.triangle_surfaces) json["triangle_surfaces"].push_back(surface);
  return json;
}

/// A name in an OBJ ends at any white space.
std::string AsObjName(std::string_view name) {
  std::string word = ValidUtf8(name);
  std::ranges::replace_if(
      word, [](char c) { return static_cast<unsigned char>(c) <= ' '; }, '_');
  return word.empty() ? "unnamed" : word;
}

/// Each shape is an object, and each surface a material.
Bytes CollisionToObj(const CollisionView& view) {
  std::string text;
  std::size_t first = 1;
  for (std::uint32_t index = 0; index < view.ShapeCount(); ++index) {
    const CollisionShape shape = view.Shape(index);
    const TriangleMesh mesh = Tessellate(FromCooked(shape, view.GetSpace()));
    text += fmt::format("o {}_{}", kShapeNames.at(static_cast<std::size_t>(shape.type)), index);
    text += shape.name.empty() ? "\n" : fmt::format("_{}\n", AsObjName(shape.name));
    for (const Float3& p : mesh.positions) text += fmt::format("v {} {} {}\n", p[0], p[1], p[2]);
    for (std::size_t i = 0; i < mesh.TriangleCount(); ++i) {
      if (i == 0 || mesh.surfaces[i] != mesh.surfaces[i - 1])
        text += fmt::format("usemtl {}\n", AsObjName(view.SurfaceName(mesh.surfaces[i])));
      text += fmt::format("f {} {} {}\n", first + mesh.indices[3 * i], first + mesh.indices[3 * i + 1],
                          first + mesh.indices[3 * i + 2]);
    }
    first += mesh.positions.size();
  }
  return {text.begin(), text.end()};
}

class CollisionExporter final : public Exporter {
 public:
  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const CollisionView view, CollisionView::Open(asset.bytes));
    std::array<std::size_t, kShapeNames.size()> counts{};
    std::size_t triggers = 0;
    std::size_t hull_vertices = 0;
    std::size_t triangles = 0;
    for (std::uint32_t i = 0; i < view.ShapeCount(); ++i) {
      const CollisionShape shape = view.Shape(i);
      ++counts.at(static_cast<std::size_t>(shape.type));
      triggers += shape.is_trigger ? 1 : 0;
      hull_vertices += shape.type == ShapeType::kHull ? shape.vertices.size() : 0;
      triangles += shape.triangle_surfaces.size();
    }
    Json json = {{"space", DescribeAxes(view.GetSpace())}, {"bounds", BoundsToJson(view.GetBounds())}};
    for (std::size_t i = 0; i < counts.size(); ++i) json[kShapePlurals[i]] = counts[i];
    json.update({{"triggers", triggers}, {"hull_vertices", hull_vertices}, {"mesh_triangles", triangles}});
    json["surfaces"] = Json::array();
    for (std::uint32_t i = 0; i < view.SurfaceCount(); ++i)
      json["surfaces"].push_back(ValidUtf8(view.SurfaceName(i)));
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    GALLEY_ASSIGN(const CollisionView view, CollisionView::Open(asset.bytes));
    if (options.extension == "obj") return CollisionToObj(view);
    if (options.extension != "json")
      return Unsupported("collision cannot be exported as ." + options.extension, "use .obj or .json");
    GALLEY_ASSIGN(Json json, Describe(asset));
    json["shapes"] = Json::array();
    for (std::uint32_t i = 0; i < view.ShapeCount(); ++i)
      json["shapes"].push_back(ShapeToJson(view.Shape(i), view));
    return AsJsonFile(json);
  }
};

}  // namespace

std::shared_ptr<const Exporter> MakeExporter() {
  return std::make_shared<CollisionExporter>();
}

}  // namespace galley::collision
