#include "kinds/mesh/fbx/material_draft.h"

namespace galley::mesh::fbx {

bool MaterialDraft::Has(std::string_view role) const {
  return std::ranges::count(material_.canonical.textures, role, &TextureBinding::role) > 0;
}

std::optional<Map> MaterialDraft::Bind(MapLink* link, std::string_view role) {
  if (link == nullptr || Has(role)) {
    SkipIfBound(link);
    return std::nullopt;
  }
  link->is_read = true;
  const std::optional<Map> map = maps_.Read(*link->texture);
  if (!map) return map;
  const bool is_second_set = !map->uv_set.empty() && map->uv_set == second_uv_set_;
  material_.Bind(
      {std::string(role), static_cast<std::uint8_t>(is_second_set ? 1 : 0), map->transform, map->sampler},
      map->image);
  return map;
}

void MaterialDraft::SkipIfBound(MapLink* link) {
  if (link == nullptr || link->is_read) return;
  const std::optional<Map> map = maps_.Read(*link->texture);
  link->is_read = !map || std::ranges::count(material_.images, map->image) > 0;
}

void MaterialDraft::SetBaseColor(Vector color) {
  Factors().base_color = {Fraction(color.x), Fraction(color.y), Fraction(color.z), Factors().base_color[3]};
}

void MaterialDraft::SetOpacity(double opacity) {
  Factors().base_color[3] = std::isnan(opacity) ? 1 : Fraction(opacity);
  const bool blends = Factors().base_color[3] < 1 || Has(texture_role::kOpacity);
  material_.canonical.alpha_mode = blends ? AlphaMode::kBlend : AlphaMode::kOpaque;
}

void MaterialDraft::SetEmissive(Vector color) {
  Factors().emissive = {Strength(color.x), Strength(color.y), Strength(color.z)};
}

void MaterialDraft::AddParameter(std::string name, std::initializer_list<double> numbers) {
  CanonicalParameter& parameter =
      material_.canonical.parameters.emplace_back(CanonicalParameter{std::move(name)});
  for (const double number : numbers) parameter.numbers.push_back(Strength(number));
}

void MaterialDraft::AddExtension(std::string_view name) {
  std::vector<CanonicalParameter>& parameters = material_.canonical.parameters;
  if (std::ranges::count(parameters, name, &CanonicalParameter::name) == 0)
    parameters.push_back({std::string(name), ParameterType::kFlag, {1}});
}

float Fraction(double number) {
  return std::min(Strength(number), 1.0F);
}

float Strength(double number) {
  return number > 0 ? static_cast<float>(std::min(number, 1e6)) : 0;
}

}  // namespace galley::mesh::fbx
