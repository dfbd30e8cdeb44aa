#include "kinds/mesh/classic/materials.h"

#include <fmt/core.h>

#include "base/text.h"

namespace galley::mesh::classic {
namespace {

constexpr std::string_view kSpecularColorFactor = "KHR_materials_specular.specularColorFactor";

void ReplaceFactor(CanonicalMaterial& material, std::string_view role, float gain) {
  MaterialFactors& factors = material.factors;
  const float share = std::min(gain, 1.0F);
  if (role == texture_role::kBaseColor) factors.base_color = {share, share, share, factors.base_color[3]};
  if (role == texture_role::kEmissive) factors.emissive = {gain, gain, gain};
  if (role == texture_role::kMetallic || role == texture_role::kMetallicRoughness) factors.metallic = share;
  if (role == texture_role::kRoughness || role == texture_role::kMetallicRoughness) factors.roughness = share;
  if (role == source_role::kGlossiness) factors.roughness = 1;
  if (role == texture_role::kOpacity || role == source_role::kTransparency) {
    factors.base_color[3] = share;
    material.alpha_mode = AlphaMode::kBlend;
  }
  // glTF's extensions name each factor after its texture.
  constexpr std::string_view kSuffix = "Texture";
  if (role.ends_with(kSuffix)) {
    const std::string_view stem = role.substr(0, role.size() - kSuffix.size());
    SetParameter(material, std::string(stem) + "Factor",
                 std::vector(stem.ends_with("Color") ? 3U : 1U, gain));
  }
}

}  // namespace

SourceMaterial PlainMaterial(std::string name) {
  return {std::move(name), {.factors = {.metallic = 0}}};
}

std::string DecodePath(std::string_view path, std::string_view file, ModelBuilder& model) {
  if (ValidUtf8(path) == path) return std::string(path);
  model.Warn(
      fmt::format("{} is not UTF-8 text, so the file names in it are read as Latin-1", file),
      "open it in a text editor and save it as UTF-8, or give the files that it names plain ASCII names");
  std::string decoded;
  for (const char c : path) AppendUtf8(static_cast<unsigned char>(c), decoded);
  return decoded;
}

std::size_t ImageFiles::IndexOf(const std::string& path) {
  const auto [known, is_new] = indices_.try_emplace(path);
  if (is_new) known->second = model_.AddImage({.path = path, .search = PathSearch::kNearby});
  return known->second;
}

std::optional<std::size_t> ImageOfRole(const SourceMaterial& material, std::string_view role) {
  for (std::size_t i = 0; i < material.images.size(); ++i) {
    if (material.canonical.textures[i].role == role) return material.images[i];
  }
  return std::nullopt;
}

bool BindMap(SourceMaterial& material, TextureBinding binding, std::size_t image, float gain) {
  // Tools fill the ambient slot with the diffuse map unless the artist has put another there.
  if (binding.role == texture_role::kOcclusion && ImageOfRole(material, texture_role::kBaseColor) == image)
    return true;
  if (const auto normal = ImageOfRole(material, texture_role::kNormal);
      normal && binding.role == source_role::kBump) {
    if (*normal == image) return true;
    binding.role = texture_role::kHeight;
  }
  const std::string_view rival = binding.role == source_role::kGlossiness     ? texture_role::kRoughness
                                 : binding.role == source_role::kTransparency ? texture_role::kOpacity
                                                                              : "";
  for (const std::string_view role : {std::string_view(binding.role), rival}) {
    if (const std::optional<std::size_t> bound = ImageOfRole(material, role)) return *bound == image;
  }
  ReplaceFactor(material.canonical, binding.role, gain);
  material.Bind(std::move(binding), image);
  return true;
}

UvTransform FromBottomLeft(Float2 scale, Float2 offset) {
  // V is turned over both before the transform and after it.
  const double offset_v = 1.0 - scale[1] - offset[1];
  return {{offset[0], FitsFloat(offset_v) ? static_cast<float>(offset_v) : 0}, scale};
}

float RoughnessOfShininess(float shininess, float most) {
  return 1 - std::sqrt(std::clamp(shininess / most, 0.0F, 1.0F));
}

void SetOpacity(CanonicalMaterial& material, float opacity) {
  material.factors.base_color[3] = std::clamp(opacity, 0.0F, 1.0F);
  if (opacity < 1) material.alpha_mode = AlphaMode::kBlend;
}

void SetParameter(CanonicalMaterial& material, std::string_view name, std::vector<float> numbers) {
  std::erase_if(material.parameters, [&](const CanonicalParameter& each) { return each.name == name; });
  material.parameters.push_back({std::string(name), ParameterType::kNumbers, std::move(numbers)});
}

void SetSpecularColor(CanonicalMaterial& material, Float3 color) {
  // A specular colour of one half stands for the usual reflectance of 4%, as in Blender.
  for (float& channel : color) channel = 2 * std::clamp(channel, 0.0F, 1.0F);
  if (color != Float3{1, 1, 1}) SetParameter(material, kSpecularColorFactor, {color.begin(), color.end()});
}

void SetIndexOfRefraction(CanonicalMaterial& material, float index) {
  // Maya writes 1 by default, Blender 1.45 or 1.5, and 3ds Max 1.5.
  if (index > 1 && index != 1.45F && index != 1.5F) SetParameter(material, "KHR_materials_ior.ior", {index});
}

}  // namespace galley::mesh::classic
