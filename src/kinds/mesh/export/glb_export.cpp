#include "kinds/mesh/export/glb_export.h"

#include "base/text.h"
#include "base/try.h"
#include "kinds/mesh/cook/growing_box.h"
#include "kinds/mesh/export/glb_document.h"
#include "kinds/skeleton/properties.h"

namespace galley::mesh {
namespace {

std::size_t AddPositions(const std::vector<Float3>& positions, GlbWriter& writer) {
  GrowingBox<3> extent;
  for (const Float3& position : positions) extent.Include(position);
  return writer.AddFloats(BytesOf(positions), 3, Bounds{extent.min, extent.max});
}

/// glTF wants directions of unit length, colours from 0 to 1, no tangents without normals, and UV sets from
/// the first.
void Conform(Surface& surface) {
  if (surface.normals.empty()) surface.tangents.clear();
  for (Float3& normal : surface.normals) normal = Narrow(Normalized(Widen(normal)));
  for (Float4& tangent : surface.tangents)
    tangent = Narrow(Normalized(Widen(tangent)), tangent[3] < 0 ? -1.0F : 1.0F);
  for (Float4& color : surface.colors) {
    for (float& channel : color) channel = std::clamp(channel, 0.0F, 1.0F);
  }
  if (!surface.uvs[1].empty()) surface.uvs[0].resize(surface.positions.size());
}

void AddInfluences(const Surface& surface, GlbWriter& writer, GlbDocument::Json& attributes) {
  for (std::size_t set = 0; set < kMaxInfluences / 4; ++set) {
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    for (std::size_t vertex = 0; vertex < surface.joints.size(); ++vertex) {
      std::copy_n(&surface.joints[vertex][4 * set], 4, std::back_inserter(joints));
      std::copy_n(&surface.weights[vertex][4 * set], 4, std::back_inserter(weights));
    }
    if (std::ranges::none_of(weights, [](float weight) { return weight > 0; })) return;
    attributes["JOINTS_" + std::to_string(set)] = writer.AddJoints(joints);
    attributes["WEIGHTS_" + std::to_string(set)] = writer.AddFloats(BytesOf(weights), 4);
  }
}

/// What every primitive has.
GlbDocument::Json AddVertices(const Surface& surface, GlbWriter& writer) {
  using Json = GlbDocument::Json;
  const auto add = [&]<typename Value>(Json& attributes, const char* name, const std::vector<Value>& values) {
    if (!values.empty()) attributes[name] = writer.AddFloats(BytesOf(values), std::tuple_size_v<Value>);
  };
  Json attributes = {{"POSITION", AddPositions(surface.positions, writer)}};
  add(attributes, "NORMAL", surface.normals);
  add(attributes, "TANGENT", surface.tangents);
  add(attributes, "TEXCOORD_0", surface.uvs[0]);
  add(attributes, "TEXCOORD_1", surface.uvs[1]);
  add(attributes, "COLOR_0", surface.colors);
  AddInfluences(surface, writer, attributes);
  Json primitive = {{"attributes", attributes}};
  for (const MorphDeltas& morph : surface.morphs) {
    Json target = {{"POSITION", AddPositions(morph.positions, writer)}};
    if (!surface.normals.empty()) add(target, "NORMAL", morph.normals);
    if (!surface.tangents.empty()) add(target, "TANGENT", morph.tangents);
    primitive["targets"].push_back(std::move(target));
  }
  return primitive;
}

/// The ranges, with those of one material joined.
std::vector<MeshRange> Draws(const std::vector<MeshRange>& ranges) {
  std::vector<MeshRange> draws;
  for (const MeshRange& range : ranges) {
    if (!draws.empty() && draws.back().material_slot == range.material_slot) {
      draws.back().index_count += range.index_count;
    } else {
      draws.push_back(range);
    }
  }
  return draws;
}

void AddMeshNode(const MeshView& mesh, const DecodedLod& lod, GlbDocument& glb) {
  GlbDocument::Json json;
  GlbDocument::Json primitive = AddVertices(lod.surface, glb.writer);
  for (const MeshRange& draw : Draws(lod.ranges)) {
    primitive["indices"] =
        glb.writer.AddIndices(std::span(lod.surface.indices).subspan(draw.first_index, draw.index_count));
    primitive["material"] = draw.material_slot;
    json["primitives"].push_back(primitive);
    // glTF always multiplies by COLOR_0, so colours that must not be applied become a custom attribute.
    GlbDocument::Json& attributes = json["primitives"].back()["attributes"];
    if (mesh.Slot(draw.material_slot).ignores_colors && attributes.contains("COLOR_0")) {
      attributes["_COLOR_0"] = attributes["COLOR_0"];
      attributes.erase("COLOR_0");
    }
  }
  for (std::uint32_t i = 0; i < mesh.MorphTargetCount(); ++i) {
    json["weights"].push_back(mesh.MorphTarget(i).weight);
    json["extras"]["targetNames"].push_back(ValidUtf8(mesh.MorphTarget(i).name));
  }
  glb.root["scene"] = 0;
  glb.root["scenes"][0]["nodes"].push_back(glb.Add("nodes", {{"mesh", glb.Add("meshes", std::move(json))}}));
}

/// The export has one node for all the parts, so their properties go there under their names.
void AddProperties(const MeshView& mesh, GlbDocument& glb) {
  if (mesh.Properties().Count() > 0) glb.root["scenes"][0]["extras"] = DescribeProperties(mesh.Properties());
  for (std::uint32_t i = 0; i < mesh.PartCount(); ++i) {
    if (const MeshPart part = mesh.Part(i); part.properties.Count() > 0)
      glb.root["nodes"][0]["extras"][ValidUtf8(part.name)] = DescribeProperties(part.properties);
  }
}

}  // namespace

Result<Bytes> ExportGlb(const CookedAsset& asset, const MeshView& mesh, std::uint32_t level) {
  GALLEY_ASSIGN(DecodedLod lod, DecodeLod(mesh, level, Morphs::kDecoded));
  Conform(lod.surface);
  const std::uint32_t skeleton = mesh.SkeletonSlot().value_or(UINT32_MAX);
  const AssetLibrary* rig_source = skeleton < asset.slots.size() ? asset.others : nullptr;
  if (rig_source == nullptr) lod.surface.joints.clear();

  GlbDocument glb;
  AddMeshNode(mesh, lod, glb);
  AddProperties(mesh, glb);
  GALLEY_TRY(ExportMaterials(asset, mesh, glb));
  if (rig_source != nullptr) GALLEY_TRY(ExportRig(*rig_source, asset.slots[skeleton], mesh, lod, glb));
  const std::string json = glb.root.dump();
  return glb.writer.Finish(std::string_view(json).substr(1, json.size() - 2));
}

}  // namespace galley::mesh
