#include "kinds/mesh/export/exporter.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "galley/mesh_view.h"
#include "kinds/mesh/cook/layout_text.h"
#include "kinds/mesh/export/glb_export.h"
#include "kinds/skeleton/json_values.h"
#include "kinds/skeleton/properties.h"

namespace galley::mesh {
namespace {

using Keys = nlohmann::ordered_json;

Keys DescribeBounds(const Bounds& bounds) {
  Keys json;
  json["min"] = bounds.min;
  json["max"] = bounds.max;
  return json;
}

Keys DescribeLods(const MeshView& mesh) {
  Keys lods = Keys::array();
  for (std::uint32_t i = 0; i < mesh.LodCount(); ++i) {
    Keys& json = lods.emplace_back();
    json["triangles"] = mesh.Lod(i).IndexCount() / 3;
    json["vertices"] = mesh.Lod(i).VertexCount();
    json["error"] = mesh.Lod(i).GetError();
    json["meshlets"] = mesh.Lod(i).MeshletCount();
    json["index_size"] = mesh.Lod(i).IndexSize();
  }
  return lods;
}

Keys DescribeParts(const MeshView& mesh) {
  std::vector<std::uint32_t> triangles(mesh.PartCount());
  const MeshLod full = mesh.Lod(0);
  for (std::uint32_t i = 0; i < full.RangeCount(); ++i) {
    const MeshRange range = full.Range(i);
    triangles[range.part] += range.index_count / 3;
  }
  Keys parts = Keys::array();
  for (std::uint32_t i = 0; i < mesh.PartCount(); ++i) {
    const MeshPart part = mesh.Part(i);
    Keys& json = parts.emplace_back();
    json["name"] = ValidUtf8(part.name);
    json["parent"] = part.parent ? Keys(ValidUtf8(mesh.Part(*part.parent).name)) : Keys();
    json["triangles"] = triangles[i];
    json["pivot"] = part.pivot;
    json["joint"] = part.joint ? Keys(*part.joint) : Keys();
    json["bounds"] = DescribeBounds(part.bounds);
    json["properties"] = DescribeProperties(part.properties);
  }
  return parts;
}

Keys DescribeSlots(const MeshView& mesh, std::span<const AssetId> materials) {
  Keys slots = Keys::array();
  for (std::uint32_t i = 0; i < mesh.SlotCount(); ++i) {
    Keys& json = slots.emplace_back();
    json["name"] = ValidUtf8(mesh.Slot(i).name);
    json["material"] = i < materials.size() ? Keys(materials[i].ToString()) : Keys();
    json["bounds"] = DescribeBounds(mesh.Slot(i).bounds);
    json["ignores_colors"] = mesh.Slot(i).ignores_colors;
  }
  return slots;
}

/// Each variant lists the material of every slot.
Keys DescribeVariants(const MeshView& mesh, std::span<const AssetId> references) {
  Keys variants = Keys::array();
  for (std::uint32_t i = 0; i < mesh.VariantCount(); ++i) {
    Keys& json = variants.emplace_back();
    json["name"] = ValidUtf8(mesh.VariantName(i));
    for (std::uint32_t slot = 0; slot < mesh.SlotCount(); ++slot) {
      const std::uint32_t reference = mesh.VariantMaterial(i, slot);
      json["materials"].push_back(reference < references.size() ? Keys(references[reference].ToString())
                                                                : Keys());
    }
  }
  return variants;
}

Keys DescribeAttributes(const MeshView& mesh) {
  // In the order of VertexFormat.
  constexpr std::array kFormats = {"float32x2", "float32x3", "float32x4", "float16x2", "float16x4",
                                   "uint8x4",   "uint16x2",  "uint16x4",  "unorm8x4",  "unorm16x2",
                                   "unorm16x4", "snorm8x4",  "snorm16x2", "snorm16x4", "snorm10x3"};
  Keys attributes = Keys::array();
  for (int i = 0; i <= static_cast<int>(VertexSemantic::kWeights1); ++i) {
    const std::optional<VertexAttribute> attribute = mesh.FindAttribute(static_cast<VertexSemantic>(i));
    if (!attribute) continue;
    Keys& json = attributes.emplace_back();
    json["name"] = NameOf(attribute->semantic);
    json["format"] = kFormats[static_cast<std::size_t>(attribute->format)];
    json["octahedral"] = attribute->encoding == VertexEncoding::kOctahedral;
    json["stream"] = attribute->stream;
    json["offset"] = attribute->offset;
    json["stride"] = mesh.Stride(attribute->stream);
  }
  return attributes;
}

Keys DescribeSpace(const Space& space) {
  Keys json = DescribeAxes(space);
  json["winding"] = space.winding == Winding::kClockwise ? "cw" : "ccw";
  return json;
}

class MeshExporter final : public Exporter {
 public:
  Result<Keys> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const MeshView mesh, MeshView::Open(asset.bytes));
    Keys json;
    json["bounds"] = DescribeBounds(mesh.GetBounds());
    json["lods"] = DescribeLods(mesh);
    json["parts"] = DescribeParts(mesh);
    json["material_slots"] = DescribeSlots(mesh, asset.slots);
    json["material_variants"] = DescribeVariants(mesh, asset.slots);
    json["properties"] = DescribeProperties(mesh.Properties());
    json["meshlets"] = mesh.Lod(0).MeshletCount();
    json["attributes"] = DescribeAttributes(mesh);
    json["space"] = DescribeSpace(mesh.GetSpace());
    const std::uint32_t skeleton = mesh.SkeletonSlot().value_or(UINT32_MAX);
    json["skeleton"] = skeleton < asset.slots.size() ? Keys(asset.slots[skeleton].ToString()) : Keys();
    json["bindings"] = mesh.BindingCount();
    json["morph_targets"] = Keys::array();
    for (std::uint32_t i = 0; i < mesh.MorphTargetCount(); ++i)
      json["morph_targets"].push_back(ValidUtf8(mesh.MorphTarget(i).name));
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
    return ExportGlb(asset, mesh, options.lod);
  }
};

}  // namespace

std::unique_ptr<Exporter> MakeExporter() {
  return std::make_unique<MeshExporter>();
}

}  // namespace galley::mesh
