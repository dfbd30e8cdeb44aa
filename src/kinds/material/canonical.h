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

struct CanonicalMaterial {
  MaterialFactors factors;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = false;
  bool unlit = false;
  std::vector<TextureBinding> textures;  ///< Each samples the reference in the slot of the same index.
};

void Fields(auto& visit, Is<TextureBinding> auto& binding) {
  visit(binding.role, binding.uv_set, binding.transform, binding.sampler);
}

void Fields(auto& visit, Is<CanonicalMaterial> auto& material) {
  visit(material.factors, material.alpha_mode, material.double_sided, material.unlit, material.textures);
}

}  // namespace galley
