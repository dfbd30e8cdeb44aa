// A material as importers write it. It holds neither its own name nor its textures', so materials that
// differ only in those cook once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/serial.h"
#include "galley/material_view.h"

namespace galley {

struct TextureRequest;

inline constexpr std::string_view kMaterialKind = MaterialView::kKind;

namespace texture_role {
inline constexpr const char* kBaseColor = "base_color";
inline constexpr const char* kMetallicRoughness = "metallic_roughness";
inline constexpr const char* kNormal = "normal";
inline constexpr const char* kOcclusion = "occlusion";
inline constexpr const char* kEmissive = "emissive";
inline constexpr const char* kMetallic = "metallic";
inline constexpr const char* kRoughness = "roughness";
inline constexpr const char* kOpacity = "opacity";
inline constexpr const char* kHeight = "height";
}  // namespace texture_role

struct TextureBinding {
  std::string role;
  std::uint8_t uv_set = 0;
  UvTransform transform;
  TextureSampler sampler;
};

struct CanonicalParameter {
  std::string name;
  ParameterType type = ParameterType::kNumbers;
  std::vector<float> numbers;  ///< At most kMostParameterNumbers.
  std::string text;
};

inline constexpr std::size_t kMostParameterNumbers = MaterialParameter().numbers.size();

struct CanonicalMaterial {
  MaterialFactors factors;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = false;
  bool unlit = false;
  std::vector<TextureBinding> textures;  ///< Each samples the reference in the slot of the same index.
  std::vector<CanonicalParameter> parameters;
  std::uint8_t shader_count = 0;  ///< Their reference slots follow the textures'.
  std::string keywords;           ///< As "FOG=1,LIGHTS=4".
  std::uint32_t keywords_line = 0;

  /// True if the model's format says that its images are in sRGB, whatever they state.
  bool ignores_profiles = false;
};

/// How the texture must be cooked for `binding`, going by its role and the material's alpha mode.
TextureRequest RequestFor(const TextureBinding& binding, const CanonicalMaterial& material);

void Fields(auto& visit, Is<CanonicalParameter> auto& parameter) {
  visit(parameter.name, parameter.type, parameter.numbers, parameter.text);
}

void Fields(auto& visit, Is<TextureBinding> auto& binding) {
  visit(binding.role, binding.uv_set, binding.transform, binding.sampler);
}

void Fields(auto& visit, Is<CanonicalMaterial> auto& material) {
  visit(material.factors, material.alpha_mode, material.double_sided, material.unlit, material.textures,
        material.parameters, material.shader_count, material.keywords, material.keywords_line,
        material.ignores_profiles);
}

}  // namespace galley
