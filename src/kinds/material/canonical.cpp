#include "kinds/material/canonical.h"

#include "base/text.h"
#include "kinds/texture/canonical.h"

namespace galley {

TextureRequest RequestFor(const TextureBinding& binding, const CanonicalMaterial& material) {
  TextureRequest request{.usage = TextureUsage::kData};
  request.wraps_u = binding.sampler.wrap_u == TextureWrap::kRepeat;
  request.wraps_v = binding.sampler.wrap_v == TextureWrap::kRepeat;
  request.is_exact = binding.sampler.mag_filter == TextureFilter::kNearest;
  // glTF's extensions all name their textures alike, as in "KHR_materials_sheen.sheenColorTexture".
  const std::string member = AsciiLower(binding.role.substr(binding.role.rfind('.') + 1));
  if (member == texture_role::kNormal || member.ends_with("normaltexture")) {
    request.usage = TextureUsage::kNormal;
  } else if (member == texture_role::kBaseColor || member == "diffusetexture") {
    request.usage = TextureUsage::kColor;
    request.ignores_alpha = material.alpha_mode == AlphaMode::kOpaque;
    // The cutoff applies to the texel times the factor, and the texture knows only the texel.
    const float cutoff = material.factors.alpha_cutoff;
    const float alpha = material.factors.base_color[3];
    if (material.alpha_mode == AlphaMode::kMask && cutoff > 0 && cutoff <= alpha)
      request.alpha_cutoff = cutoff / alpha;
  } else if (member == "specularglossinesstexture") {
    request.usage = TextureUsage::kColor;
    request.alpha_is_data = true;
  } else if (member == texture_role::kEmissive || member.ends_with("colortexture")) {
    request.usage = TextureUsage::kColor;
    request.ignores_alpha = true;
  } else {
    using namespace texture_role;
    request.is_shading = member == kMetallicRoughness || member == kMetallic || member == kRoughness ||
                         member == kOcclusion || member == kOpacity ||
                         binding.role.starts_with("KHR_materials_");
  }
  return request;
}

}  // namespace galley
