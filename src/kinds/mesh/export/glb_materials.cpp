// The export's materials: what core glTF can say, with unlit, emissive strength and texture transforms.
#include <map>

#include "base/text.h"
#include "base/try.h"
#include "galley/material_view.h"
#include "kinds/mesh/export/glb_document.h"
#include "kinds/texture/export.h"

namespace galley::mesh {
namespace {

class MaterialWriter {
 public:
  using Json = GlbDocument::Json;

  MaterialWriter(const AssetLibrary& others, const MeshView& mesh, GlbDocument& glb)
      : others_(others), mesh_(mesh), glb_(glb) {}

  Status Fill(AssetId id, Json& json) {
    GALLEY_ASSIGN(const LibraryAsset asset, others_.Read(id));
    GALLEY_ASSIGN(const MaterialView material, MaterialView::Open(asset.bytes));
    FillFactors(material, json);
    Json pbr = std::move(json["pbrMetallicRoughness"]);
    for (const auto& [role, key] : {std::pair("base_color", "baseColorTexture"),
                                    std::pair("metallic_roughness", "metallicRoughnessTexture")})
      GALLEY_TRY(AddTexture(asset, material.FindTexture(role), key, pbr));
    json["pbrMetallicRoughness"] = std::move(pbr);
    for (const std::string role : {"normal", "occlusion", "emissive"})
      GALLEY_TRY(AddTexture(asset, material.FindTexture(role), role + "Texture", json));
    if (json.contains("normalTexture")) json["normalTexture"]["scale"] = material.Factors().normal_scale;
    if (json.contains("occlusionTexture"))
      json["occlusionTexture"]["strength"] = Share(material.Factors().occlusion_strength);
    return {};
  }

  /// Adds KHR_materials_variants, after the slots' own materials. `references` are the mesh's.
  Status AddVariants(std::span<const AssetId> references) {
    constexpr const char* kName = "KHR_materials_variants";
    Json variants;
    for (std::uint32_t i = 0; i < mesh_.VariantCount(); ++i)
      variants.push_back({{"name", ValidUtf8(mesh_.VariantName(i))}});
    Extension(glb_.root, kName)["variants"] = std::move(variants);
    for (Json& primitive : glb_.root["meshes"][0]["primitives"]) {
      const auto slot = primitive["material"].get<std::uint32_t>();
      for (std::uint32_t i = 0; i < mesh_.VariantCount(); ++i) {
        const std::uint32_t reference = mesh_.VariantMaterial(i, slot);
        if (reference == slot || reference >= references.size()) continue;
        GALLEY_ASSIGN(const std::size_t material, MaterialOf(reference, references[reference]));
        primitive["extensions"][kName]["mappings"].push_back(
            {{"material", material}, {"variants", Json::array({i})}});
      }
    }
    return {};
  }

 private:
  Result<std::size_t> MaterialOf(std::uint32_t reference, AssetId id) {
    if (reference < mesh_.SlotCount()) return std::size_t{reference};
    if (const auto known = variant_materials_.find(id); known != variant_materials_.end())
      return known->second;
    GALLEY_ASSIGN(const LibraryAsset asset, others_.Read(id));
    Json json = {{"name", ValidUtf8(asset.name.substr(asset.name.rfind('/') + 1))}};
    GALLEY_TRY(Fill(id, json));
    return variant_materials_[id] = glb_.Add("materials", std::move(json));
  }

  static float Share(float number) { return std::clamp(number, 0.0F, 1.0F); }

  Json& Extension(Json& owner, const std::string& name) {
    Json& used = glb_.root["extensionsUsed"];
    if (std::count(used.begin(), used.end(), name) == 0) used.push_back(name);
    return owner["extensions"][name] = Json::object();
  }

  void FillFactors(const MaterialView& material, Json& json) {
    MaterialFactors factors = material.Factors();
    const float strength = std::max(std::ranges::max(factors.emissive), 1.0F);
    for (float& channel : factors.emissive) channel = Share(channel / strength);
    for (float& channel : factors.base_color) channel = Share(channel);
    json["pbrMetallicRoughness"] = {{"baseColorFactor", factors.base_color},
                                    {"metallicFactor", Share(factors.metallic)},
                                    {"roughnessFactor", Share(factors.roughness)}};
    json["emissiveFactor"] = factors.emissive;
    json["alphaMode"] =
        std::array{"OPAQUE", "MASK", "BLEND"}[static_cast<std::size_t>(material.GetAlphaMode())];
    if (material.GetAlphaMode() == AlphaMode::kMask)
      json["alphaCutoff"] = std::max(factors.alpha_cutoff, 0.0F);
    json["doubleSided"] = material.IsDoubleSided();
    if (material.IsUnlit()) Extension(json, "KHR_materials_unlit");
    if (strength > 1 && !material.IsUnlit())
      Extension(json, "KHR_materials_emissive_strength")["emissiveStrength"] = strength;
  }

  std::size_t AddSampler(const TextureSampler& sampler) {
    // glTF's numbers, in the order of our enums.
    constexpr std::array kWraps = {10497, 33071, 33648};
    constexpr std::array<std::array<int, 3>, 2> kFilters = {{{9987, 9985, 9729}, {9986, 9984, 9728}}};
    const auto index = [](auto value) { return static_cast<std::size_t>(value); };
    return glb_.Add("samplers",
                    {{"magFilter", kFilters[index(sampler.mag_filter)][2]},
                     {"minFilter", kFilters[index(sampler.min_filter)][index(sampler.mip_filter)]},
                     {"wrapS", kWraps[index(sampler.wrap_u)]},
                     {"wrapT", kWraps[index(sampler.wrap_v)]}});
  }

  Result<std::size_t> ImageOf(AssetId id) {
    if (const auto known = images_.find(id); known != images_.end()) return known->second;
    GALLEY_ASSIGN(const LibraryAsset texture, others_.Read(id));
    GALLEY_ASSIGN(const Bytes png, ExportTexture(texture.bytes, "png", 0));
    return images_[id] = glb_.Add("images", {{"name", ValidUtf8(texture.name)},
                                             {"mimeType", "image/png"},
                                             {"bufferView", glb_.writer.AddView(png)}});
  }

  Status AddTexture(const LibraryAsset& material, const std::optional<MaterialTexture>& texture,
                    const std::string& key, Json& owner) {
    if (!texture || texture->reference_slot >= material.slots.size()) return {};
    if (!mesh_.FindAttribute(texture->uv_set == 0 ? VertexSemantic::kUv0 : VertexSemantic::kUv1)) return {};
    GALLEY_ASSIGN(const std::size_t image, ImageOf(material.slots[texture->reference_slot]));
    Json& json = owner[key];
    json["index"] = glb_.Add("textures", {{"source", image}, {"sampler", AddSampler(texture->sampler)}});
    json["texCoord"] = texture->uv_set;
    const UvTransform& transform = texture->transform;
    if (transform.offset != UvTransform().offset || transform.scale != UvTransform().scale ||
        transform.rotation != 0)
      Extension(json, "KHR_texture_transform") = {
          {"offset", transform.offset}, {"rotation", transform.rotation}, {"scale", transform.scale}};
    return {};
  }

  const AssetLibrary& others_;
  const MeshView& mesh_;
  GlbDocument& glb_;
  std::map<AssetId, std::size_t> images_;
  std::map<AssetId, std::size_t> variant_materials_;
};

}  // namespace

Status ExportMaterials(const CookedAsset& asset, const MeshView& mesh, GlbDocument& glb) {
  std::optional<MaterialWriter> writer;
  if (asset.others != nullptr) writer.emplace(*asset.others, mesh, glb);
  for (std::uint32_t slot = 0; slot < mesh.SlotCount(); ++slot) {
    GlbDocument::Json json = {{"name", ValidUtf8(mesh.Slot(slot).name)}};
    if (writer && slot < asset.slots.size()) GALLEY_TRY(writer->Fill(asset.slots[slot], json));
    glb.Add("materials", std::move(json));
  }
  return writer && mesh.VariantCount() > 0 ? writer->AddVariants(asset.slots) : Status();
}

}  // namespace galley::mesh
