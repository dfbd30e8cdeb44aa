#include "kinds/mesh/exporter.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "galley/mesh_view.h"
#include "kinds/mesh/glb_export.h"

namespace galley::mesh {
namespace {

using Json = nlohmann::ordered_json;

Json DescribeBounds(const Bounds& bounds) {
  Json json;
  json["min"] = bounds.min;
  json["max"] = bounds.max;
  return json;
}

Json DescribeLods(const MeshView& mesh) {
  Json lods = Json::array();
  for (std::uint32_t i = 0; i < mesh.LodCount(); ++i) {
    Json& json = lods.emplace_back();
    json["triangles"] = mesh.Lod(i).triangles;
    json["vertices"] = mesh.Lod(i).vertices;
    json["error"] = mesh.Lod(i).error;
  }
  return lods;
}

Json DescribeParts(const MeshView& mesh) {
  std::vector<std::uint32_t> triangles(mesh.PartCount());
  const MeshLod full = mesh.Lod(0);
  for (std::uint32_t i = 0; i < full.range_count; ++i) {
    const MeshRange range = mesh.Range(full.first_range + i);
    triangles[range.part] += range.index_count / 3;
  }
  Json parts = Json::array();
  for (std::uint32_t i = 0; i < mesh.PartCount(); ++i) {
    const MeshPart part = mesh.Part(i);
    Json& json = parts.emplace_back();
    json["name"] = ValidUtf8(part.name);
    json["parent"] = part.parent ? Json(ValidUtf8(mesh.Part(*part.parent).name)) : Json();
    json["triangles"] = triangles[i];
    json["pivot"] = part.pivot;
    json["bounds"] = DescribeBounds(part.bounds);
  }
  return parts;
}

Json DescribeSlots(const MeshView& mesh, std::span<const AssetId> materials) {
  Json slots = Json::array();
  for (std::uint32_t i = 0; i < mesh.SlotCount(); ++i) {
    Json& json = slots.emplace_back();
    json["name"] = ValidUtf8(mesh.Slot(i).name);
    json["material"] = i < materials.size() ? Json(materials[i].ToString()) : Json();
    json["bounds"] = DescribeBounds(mesh.Slot(i).bounds);
  }
  return slots;
}

class MeshExporter final : public Exporter {
 public:
  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const MeshView mesh, MeshView::Open(asset.bytes));
    Json json;
    json["bounds"] = DescribeBounds(mesh.GetBounds());
    json["lods"] = DescribeLods(mesh);
    json["parts"] = DescribeParts(mesh);
    json["material_slots"] = DescribeSlots(mesh, asset.slots);
    json["meshlets"] = 0;  // This version of the format has no meshlet table.
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "glb")
      return Unsupported("a mesh cannot be exported as ." + options.extension, "use .glb");
    GALLEY_ASSIGN(const MeshView mesh, MeshView::Open(asset.bytes));
    if (options.lod >= mesh.LodCount()) {
      return Invalid(fmt::format("the mesh has no level of detail {}", options.lod),
                     fmt::format("its last level is {}", mesh.LodCount() - 1));
    }
    return ExportGlb(mesh, mesh.Lod(options.lod));
  }
};

}  // namespace

std::unique_ptr<Exporter> MakeExporter() {
  return std::make_unique<MeshExporter>();
}

}  // namespace galley::mesh
