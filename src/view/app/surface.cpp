#include "view/app/surface.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "galley/shader_view.h"
#include "view/gpu/failure.h"

namespace galley::view {
namespace {

enum class Channel : std::uint8_t { kRed, kGreen, kBlue };

void Bind(NamedInputs& inputs, const std::string& role, const MaterialTexture& texture,
          const AssetHandle& handle, Channel channel) {
  const UvTransform& uv = texture.transform;
  const float sine = std::sin(uv.rotation);
  const float cosine = std::cos(uv.rotation);
  inputs.textures[role] = {handle, texture.sampler};
  inputs.numbers[role + "_uv"] = {
      cosine * uv.scale[0], sine * uv.scale[1],   uv.offset[0], static_cast<float>(texture.uv_set),
      -sine * uv.scale[0],  cosine * uv.scale[1], uv.offset[1], static_cast<float>(channel)};
}

void AddNumbers(const MaterialView& material, NamedInputs& inputs) {
  const MaterialFactors factors = material.Factors();
  const auto transmission = material.FindParameter("KHR_materials_transmission.transmissionFactor");
  inputs.numbers = {{"base_color", {factors.base_color.begin(), factors.base_color.end()}},
                    {"emissive", {factors.emissive.begin(), factors.emissive.end()}},
                    {"metallic", {factors.metallic}},
                    {"roughness", {factors.roughness}},
                    {"normal_scale", {factors.normal_scale}},
                    {"occlusion_strength", {factors.occlusion_strength}},
                    {"alpha_cutoff", {factors.alpha_cutoff}},
                    {"transmission", {transmission ? transmission->numbers[0] : 0}},
                    {"uses_alpha", {material.GetAlphaMode() == AlphaMode::kBlend ? 1.0F : 0.0F}}};
  for (std::uint32_t i = 0; i < material.ParameterCount(); ++i) {
    const MaterialParameter parameter = material.Parameter(i);
    inputs.numbers.try_emplace(std::string(parameter.name), parameter.numbers.begin(),
                               parameter.numbers.begin() + parameter.count);
  }
}

}  // namespace

Surface SurfaceOf(const AssetHandle& material, Holdings& holdings) {
  const MaterialView view = Must(material.As<MaterialView>());
  Surface surface{.is_double_sided = view.IsDoubleSided(), .is_unlit = view.IsUnlit()};
  AddNumbers(view, surface.inputs);
  surface.is_blended =
      view.GetAlphaMode() == AlphaMode::kBlend || surface.inputs.numbers["transmission"][0] > 0;
  for (std::uint32_t i = 0; i < view.TextureCount(); ++i) {
    const MaterialTexture texture = view.Texture(i);
    const AssetHandle handle = holdings.Hold(material, texture.reference_slot);
    Bind(surface.inputs, std::string(texture.role), texture, handle, Channel::kRed);
    if (texture.role != "metallic_roughness") continue;
    Bind(surface.inputs, "metallic", texture, handle, Channel::kBlue);
    Bind(surface.inputs, "roughness", texture, handle, Channel::kGreen);
  }
  for (std::uint32_t i = 0; i < view.ShaderCount(); ++i)
    surface.shaders.push_back(holdings.Hold(material, view.ShaderSlot(i)));

  const auto has = [&](const char* role) { return surface.inputs.textures.contains(role); };
  surface.keywords = view.Keywords();
  surface.map_keywords = fmt::format(
      "BASE_COLOR_MAP={:d},NORMAL_MAP={:d},METAL_ROUGH_MAP={:d},OCCLUSION_MAP={:d},EMISSIVE_MAP={:d},ALPHA_"
      "MASK={:d}",
      has("base_color") || has("opacity"), has("normal"), has("metallic") || has("roughness"),
      has("occlusion"), has("emissive"), view.GetAlphaMode() == AlphaMode::kMask);
  return surface;
}

std::string KeywordsFor(const Surface& surface, std::string_view offered) {
  std::string taken;
  while (!offered.empty()) {
    const std::string_view next = offered.substr(0, offered.find(','));
    offered.remove_prefix(std::min(offered.size(), next.size() + 1));
    const std::string more = fmt::format("{}{},", taken, next);
    const auto lacks_it = [&](const AssetHandle& handle) {
      const Result<ShaderView> shader = handle.As<ShaderView>();
      return shader && shader->Find(more + surface.keywords).IsFallback();
    };
    if (std::ranges::none_of(surface.shaders, lacks_it)) taken = more;
  }
  return taken + surface.keywords;
}

}  // namespace galley::view
