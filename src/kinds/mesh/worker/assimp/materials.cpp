#include "kinds/mesh/worker/assimp/materials.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.h"

namespace galley::assimp {
namespace {

struct RoleOfType {
  aiTextureType type;
  const char* role;
};

// The first type that a material has fills a role.
constexpr std::array<RoleOfType, 9> kRoles = {{{aiTextureType_BASE_COLOR, texture_role::kBaseColor},
                                               {aiTextureType_DIFFUSE, texture_role::kBaseColor},

                                               {aiTextureType_NORMALS, texture_role::kNormal},
                                               {aiTextureType_AMBIENT_OCCLUSION, texture_role::kOcclusion},
                                               {aiTextureType_EMISSION_COLOR, texture_role::kEmissive},
                                               {aiTextureType_EMISSIVE, texture_role::kEmissive},
                                               {aiTextureType_METALNESS, texture_role::kMetallic},
                                               {aiTextureType_DIFFUSE_ROUGHNESS, texture_role::kRoughness},
                                               {aiTextureType_OPACITY, texture_role::kOpacity}}};

constexpr std::array kIgnoredTypes = {aiTextureType_SPECULAR, aiTextureType_SHININESS, aiTextureType_AMBIENT,
                                      aiTextureType_REFLECTION, aiTextureType_DISPLACEMENT};

float Finite(float value, float fallback) {
  return std::isfinite(value) ? value : fallback;
}

std::optional<float> Scalar(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  float value = 0;
  if (material.Get(key, type, index, value) != AI_SUCCESS || !std::isfinite(value)) return std::nullopt;
  return value;
}

Float3 Color(const aiMaterial& material, const char* key, unsigned type, unsigned index, Float3 fallback) {
  aiColor3D color;
  if (material.Get(key, type, index, color) != AI_SUCCESS) return fallback;
  return {std::max(Finite(color.r, 0), 0.0F), std::max(Finite(color.g, 0), 0.0F),
          std::max(Finite(color.b, 0), 0.0F)};
}

/// Blender writes a shininess of (1 - roughness)^2, times 100.
float Roughness(const aiMaterial& material) {
  std::optional<float> given = Scalar(material, AI_MATKEY_ROUGHNESS_FACTOR);
  // 3ds Max's PBR material, where 2 means that the value is not a glossiness.
  if (Scalar(material, "$raw.3dsMax|main|useGlossiness", 0, 0) == 2)
    given = Scalar(material, "$raw.3dsMax|main|roughness", 0, 0);
  if (given) return *given;
  const float shininess = std::max(Scalar(material, AI_MATKEY_SHININESS).value_or(0), 0.0F);
  return 1 - std::sqrt(shininess / 100);
}

MaterialFactors ReadFactors(const aiMaterial& material) {
  const Float3 base =
      Color(material, AI_MATKEY_BASE_COLOR, Color(material, AI_MATKEY_COLOR_DIFFUSE, {1, 1, 1}));
  MaterialFactors factors{
      .base_color = {base[0], base[1], base[2], Scalar(material, AI_MATKEY_OPACITY).value_or(1)},
      .emissive = Color(material, AI_MATKEY_COLOR_EMISSIVE, {}),
      .metallic = std::clamp(Scalar(material, AI_MATKEY_METALLIC_FACTOR).value_or(0), 0.0F, 1.0F),
      .roughness = std::clamp(Roughness(material), 0.0F, 1.0F)};
  for (float& channel : factors.base_color) channel = std::clamp(channel, 0.0F, 1.0F);
  return factors;
}

/// In these formats a map takes the place of its value, where in glTF it multiplies it.
void LetMapsReplaceFactors(CanonicalMaterial& material) {
  MaterialFactors& factors = material.factors;
  for (const TextureBinding& binding : material.textures) {
    if (binding.role == texture_role::kBaseColor) factors.base_color = {1, 1, 1, factors.base_color[3]};
    if (binding.role == texture_role::kEmissive) factors.emissive = {1, 1, 1};
    if (binding.role == texture_role::kMetallic) factors.metallic = 1;
    if (binding.role == texture_role::kRoughness) factors.roughness = 1;
    if (binding.role == texture_role::kOpacity) {
      factors.base_color[3] = 1;
      material.alpha_mode = AlphaMode::kBlend;
    }
  }
  if (factors.base_color[3] < 1) material.alpha_mode = AlphaMode::kBlend;
}

std::string PathOf(const aiMaterial& material, aiTextureType type) {
  aiString path;
  return material.GetTexture(type, 0, &path) == AI_SUCCESS ? path.C_Str() : "";
}

std::string BareName(std::string_view path) {
  return std::string(path.substr(path.find_last_of("/\\") + 1));
}

/// Exporters put normal maps in the bump slot far more often than heights, and only the name tells them
/// apart.
const char* RoleOfBumpMap(const std::string& path) {
  const std::string name = BareName(path);
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(WordsOfName(name),
                               [&](std::string_view word) { return AsciiLower(word).starts_with(start); });
  };
  const bool is_height =
      (has("bump") || has("height") || has("displace") || (has("disp") && !has("display"))) && !has("normal");
  return is_height ? texture_role::kHeight : texture_role::kNormal;
}

TextureBinding ReadBinding(const aiMaterial& material, aiTextureType type, const char* role,
                           const aiUVTransform& transform) {
  const auto wrap = [&](const char* key, unsigned semantic, unsigned index) {
    int mode = aiTextureMapMode_Wrap;
    material.Get(key, semantic, index, mode);
    if (mode == aiTextureMapMode_Wrap) return TextureWrap::kRepeat;
    return mode == aiTextureMapMode_Mirror ? TextureWrap::kMirror : TextureWrap::kClamp;
  };
  int uv_set = 0;
  material.Get(AI_MATKEY_UVWSRC(type, 0), uv_set);

  const Float2 scale = {Finite(transform.mScaling.x, 1), Finite(transform.mScaling.y, 1)};
  // V is turned over both before the transform and after it.
  const Float2 offset = {Finite(transform.mTranslation.x, 0),
                         Finite(1 - scale[1] - transform.mTranslation.y, 0)};
  return {role,
          static_cast<std::uint8_t>(uv_set == 1 ? 1 : 0),
          {offset, scale},
          {wrap(AI_MATKEY_MAPPINGMODE_U(type, 0)), wrap(AI_MATKEY_MAPPINGMODE_V(type, 0))}};
}

/// An opacity map that is the base colour's own file means that file's alpha.
void DropOpacityThatIsBaseAlpha(const aiMaterial& source, mesh::SourceMaterial& material) {
  std::vector<TextureBinding>& textures = material.canonical.textures;
  const auto opacity = std::ranges::find(textures, texture_role::kOpacity, &TextureBinding::role);
  const std::string opacity_path = PathOf(source, aiTextureType_OPACITY);
  if (opacity != textures.end() && (opacity_path == PathOf(source, aiTextureType_DIFFUSE) ||
                                    opacity_path == PathOf(source, aiTextureType_BASE_COLOR))) {
    material.images.erase(material.images.begin() + (opacity - textures.begin()));
    textures.erase(opacity);
  }
}

}  // namespace

std::size_t Materials::Get(unsigned index) {
  if (!materials_.contains(index)) materials_[index] = model_.AddMaterial(Read(*scene_.mMaterials[index]));
  return materials_.at(index);
}

mesh::SourceMaterial Materials::Read(const aiMaterial& source) {
  const std::string name = source.GetName().C_Str();
  const bool is_made_up = name == AI_DEFAULT_MATERIAL_NAME;
  if (is_made_up && PathOf(source, aiTextureType_DIFFUSE).empty())
    return {"default", {.factors = {.metallic = 0}}};

  mesh::SourceMaterial material{name, {.factors = ReadFactors(source)}};
  for (const auto& [type, role] : kRoles) Bind(source, type, role, material);
  for (const aiTextureType type : {aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT})
    Bind(source, type, RoleOfBumpMap(PathOf(source, type)), material);
  BindMaxRoughness(source, material);
  LetMapsReplaceFactors(material.canonical);
  DropOpacityThatIsBaseAlpha(source, material);
  if (std::ranges::any_of(kIgnoredTypes, [&](aiTextureType type) { return !PathOf(source, type).empty(); })) {
    model_.Note("specular, shininess, ambient, reflection and displacement maps are ignored",
                "export as glTF to keep a metallic-roughness material whole");
  }
  return material;
}

void Materials::Bind(const aiMaterial& source, aiTextureType type, const char* role,
                     mesh::SourceMaterial& material) {
  std::vector<TextureBinding>& textures = material.canonical.textures;
  const std::string path = PathOf(source, type);
  if (path.empty() || std::ranges::find(textures, role, &TextureBinding::role) != textures.end()) return;
  aiUVTransform transform;
  source.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
  // Each tool turns a map about a point of its own, and FBX does not say which.
  if (transform.mRotation != 0)
    model_.Warn("the rotation of a texture is ignored", "rotate the UVs instead, or export as glTF");
  textures.push_back(ReadBinding(source, type, role, transform));
  material.images.push_back(Image(path));
}

/// Assimp misses the roughness map of 3ds Max's PBR material, but keeps it among the raw properties.
void Materials::BindMaxRoughness(const aiMaterial& source, mesh::SourceMaterial& material) {
  aiString path;
  std::vector<TextureBinding>& textures = material.canonical.textures;
  if (source.Get("$raw.3dsMax|main|Roughness_Map|file", aiTextureType_UNKNOWN, 0, path) != AI_SUCCESS ||
      std::ranges::count(textures, texture_role::kRoughness, &TextureBinding::role) > 0)
    return;
  textures.push_back({texture_role::kRoughness});
  material.images.push_back(Image(path.C_Str()));
}

std::size_t Materials::Image(const std::string& path) {
  // A height of zero marks an image file kept as it is, the only kind that FBX embeds.
  const aiTexture* texture = scene_.GetEmbeddedTexture(path.c_str());
  if (texture == nullptr || texture->mHeight != 0 || texture->mWidth == 0) {
    return model_.AddImage({.path = ValidUtf8(path), .search = PathSearch::kNearby});
  }
  if (!embedded_.contains(texture)) {
    const ByteSpan file(reinterpret_cast<const std::uint8_t*>(texture->pcData), texture->mWidth);
    embedded_[texture] = model_.AddImage({.name = BareName(texture->mFilename.C_Str()), .embedded = file});
  }
  return embedded_.at(texture);
}

}  // namespace galley::assimp
