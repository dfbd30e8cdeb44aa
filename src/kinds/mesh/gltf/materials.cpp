#include "kinds/mesh/gltf/materials.h"

#include <fmt/core.h>

#include <map>

#include "base/try.h"
#include "kinds/mesh/gltf/features.h"
#include "kinds/mesh/gltf/parameters.h"
#include "kinds/mesh/gltf/samplers.h"
#include "kinds/mesh/gltf/uri.h"

namespace galley::mesh::gltf {
namespace {

constexpr Omission kOtherImageFormats{
    Omission::Weight::kWarning,
    "textures that have no PNG, JPEG or WebP image get a placeholder, since galley does not read the images "
    "of",
    "export the model with PNG, JPEG or WebP textures: galley compresses them itself"};

AlphaMode ReadAlphaMode(const Json& json) {
  const std::string_view mode = json.Text("OPAQUE");
  if (mode == "MASK") return AlphaMode::kMask;
  if (mode == "BLEND") return AlphaMode::kBlend;
  if (mode != "OPAQUE") json.Reject("must be OPAQUE, MASK or BLEND");
  return AlphaMode::kOpaque;
}

MaterialFactors ReadFactors(const Json& material) {
  const Json pbr = material["pbrMetallicRoughness"];
  MaterialFactors factors;
  factors.base_color = pbr["baseColorFactor"].Numbers(factors.base_color);
  factors.metallic = pbr["metallicFactor"].Number(factors.metallic);
  factors.roughness = pbr["roughnessFactor"].Number(factors.roughness);
  factors.normal_scale = material["normalTexture"]["scale"].Number(factors.normal_scale);
  factors.occlusion_strength = material["occlusionTexture"]["strength"].Number(factors.occlusion_strength);
  factors.alpha_cutoff = material["alphaCutoff"].Number(factors.alpha_cutoff);
  factors.emissive = material["emissiveFactor"].Numbers(factors.emissive);
  const float strength =
      material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].Number(1);
  for (float& channel : factors.emissive) channel *= strength;
  return factors;
}

class MaterialReader {
 public:
  MaterialReader(const Json& root, Buffers& buffers, ModelBuilder& model)
      : buffers_(buffers),
        model_(model),
        textures_(root["textures"].Items()),
        samplers_(root["samplers"].Items()),
        images_(root["images"].Items()) {}

  Result<SourceMaterial> Read(const Json& json) {
    SourceMaterial material{std::string(json["name"].Text()),
                            {.factors = ReadFactors(json),
                             .alpha_mode = ReadAlphaMode(json["alphaMode"]),
                             .double_sided = json["doubleSided"].Flag(),
                             .unlit = static_cast<bool>(json["extensions"]["KHR_materials_unlit"])}};
    // Blender, whose files are read as glTF, ignores profiles as well.
    material.canonical.ignores_profiles = true;
    const Json pbr = json["pbrMetallicRoughness"];
    GALLEY_TRY(Bind(pbr["baseColorTexture"], texture_role::kBaseColor, material));
    GALLEY_TRY(Bind(pbr["metallicRoughnessTexture"], texture_role::kMetallicRoughness, material));
    GALLEY_TRY(Bind(json["normalTexture"], texture_role::kNormal, material));
    GALLEY_TRY(Bind(json["occlusionTexture"], texture_role::kOcclusion, material));
    GALLEY_TRY(Bind(json["emissiveTexture"], texture_role::kEmissive, material));
    const Json specular_glossiness = json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    // A file that says how metallic the material is has been converted by the tool that wrote it.
    if (specular_glossiness && !pbr["metallicFactor"] && !pbr["metallicRoughnessTexture"])
      GALLEY_TRY(TakeSpecularGlossiness(specular_glossiness, material));
    GALLEY_TRY(KeepExtensions(json["extensions"], material));
    // This is bound last, so that an image with no name is named after its role in the extension.
    if (material.specular_glossiness)
      GALLEY_TRY(
          Bind(specular_glossiness["specularGlossinessTexture"], source_role::kSpecularGlossiness, material));
    MergeProperties(ReadExtras(json, model_), "extras.", material.canonical.parameters);
    GALLEY_TRY(json.Check());
    return material;
  }

 private:
  Status TakeSpecularGlossiness(const Json& extension, SourceMaterial& material) {
    material.canonical.factors.base_color = extension["diffuseFactor"].Numbers<4>({1, 1, 1, 1});
    material.specular_glossiness = {extension["specularFactor"].Numbers<3>({1, 1, 1}),
                                    extension["glossinessFactor"].Number(1)};
    const std::optional<std::size_t> fallback = material.SlotOf(texture_role::kBaseColor);
    if (fallback && extension["diffuseTexture"]) material.Unbind(*fallback);
    return Bind(extension["diffuseTexture"], texture_role::kBaseColor, material);
  }

  Status KeepExtensions(const Json& extensions, SourceMaterial& material) {
    ExtensionMembers members = FlattenExtensions(extensions);
    if (members.some_left_out) {
      model_.Warn(
          extensions.Place() + " has too many members, or too long a name for one, and some are left out",
          "export the model without the extension that holds them");
    }
    material.canonical.parameters = std::move(members.parameters);
    for (const auto& [role, info] : members.textures) GALLEY_TRY(Bind(info, role, material));
    return {};
  }

  Status Bind(const Json& info, std::string role, SourceMaterial& material) {
    if (!info) return {};
    const std::optional<std::size_t> index = info["index"].IndexInto("textures", textures_.size());
    if (!index) return info["index"].Reject("is missing");
    const Json& texture = textures_[*index];
    const std::optional<std::size_t> source = SourceOf(texture);
    if (!source) {
      info.PassOver();
      model_.Warn(texture.Place() + " has no PNG, JPEG or WebP image, and is left out",
                  "export the model with PNG, JPEG or WebP textures");
      return {};
    }
    const Json transform = info["extensions"]["KHR_texture_transform"];
    const Json own_set = info["texCoord"];
    TextureBinding binding{
        .role = std::move(role),
        .uv_set = UvSet(transform["texCoord"] ? transform["texCoord"] : own_set),
        .transform = {transform["offset"].Numbers<2>({0, 0}), transform["scale"].Numbers<2>({1, 1}),
                      transform["rotation"].Number(0)}};
    if (const auto sampler = texture["sampler"].IndexInto("samplers", samplers_.size()))
      binding.sampler = ReadSampler(samplers_[*sampler]);
    GALLEY_ASSIGN(const std::size_t image, Image(*source));
    material.canonical.textures.push_back(std::move(binding));
    material.images.push_back(image);
    return {};
  }

  /// An image beside a WebP is a fallback, which may be smaller. An image in any other format is
  /// taken only if there is no fallback. Basis and AVIF then become placeholders, as any unreadable image
  /// does.
  std::optional<std::size_t> SourceOf(const Json& texture) {
    const Json extensions = texture["extensions"];
    const Json webp = extensions["EXT_texture_webp"]["source"];
    std::optional<std::size_t> source = (webp ? webp : texture["source"]).IndexInto("images", images_.size());
    for (const std::string_view name : kOtherImageExtensions) {
      const Json other = extensions[name]["source"];
      if (source || !other) continue;
      source = other.IndexInto("images", images_.size());
      if (name != "MSFT_texture_dds" && name != "EXT_texture_astc") model_.Report(kOtherImageFormats, name);
    }
    return source;
  }

  std::uint8_t UvSet(const Json& json) {
    const std::uint64_t set = json.Whole();
    if (set <= 1) return static_cast<std::uint8_t>(set);
    model_.Warn(fmt::format("{} asks for UV set {}, and gets set 0", json.Place(), set),
                "map the texture with one of the first two UV sets");
    return 0;
  }

  Result<std::size_t> Image(std::size_t index) {
    if (const auto known = added_.find(index); known != added_.end()) return known->second;
    const Json& json = images_[index];
    const Json uri = json["uri"];
    SourceImage image{std::string(json["name"].Text())};
    if (IsDataUri(uri.Text())) {
      GALLEY_ASSIGN(image.embedded, buffers_.DataUri(uri));
    } else if (!uri.Text().empty()) {
      image.path = PercentDecoded(uri.Text());
    } else {
      GALLEY_ASSIGN(const BufferView view, buffers_.View(json["bufferView"]));
      image.embedded = view.bytes;
    }
    return added_[index] = model_.AddImage(std::move(image));
  }

  Buffers& buffers_;
  ModelBuilder& model_;
  std::vector<Json> textures_;
  std::vector<Json> samplers_;
  std::vector<Json> images_;
  std::map<std::size_t, std::size_t> added_;  ///< From an image's index in the file to that in the model.
};

}  // namespace

Result<std::size_t> ReadMaterials(const Json& root, Buffers& buffers, ModelBuilder& model) {
  MaterialReader reader(root, buffers, model);
  const std::vector<Json> materials = root["materials"].Items();
  for (const Json& json : materials) {
    GALLEY_ASSIGN(SourceMaterial material, reader.Read(json));
    material.has_opengl_normals = true;
    model.AddMaterial(std::move(material));
  }
  return materials.size();
}

}  // namespace galley::mesh::gltf
