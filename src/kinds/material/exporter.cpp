#include "kinds/material/exporter.h"

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "galley/material_view.h"
#include "kinds/material/spellings.h"

namespace galley {
namespace {

using Json = nlohmann::ordered_json;

template <typename Enum>
const char* Spelling(const std::array<const char*, 3>& spellings, Enum value) {
  return spellings.at(static_cast<std::size_t>(value));
}

/// Prints 0.8 where a plain widening would print 0.800000011920929.
Json Number(float value) {
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), value).ptr;
  double widened = 0;
  std::from_chars(text.data(), end, widened);
  return widened;
}

Json Numbers(std::span<const float> values) {
  Json list = Json::array();
  for (const float value : values) list.push_back(Number(value));
  return list;
}

Json DescribeTexture(const MaterialTexture& texture, std::span<const AssetId> slots) {
  Json json;
  json["id"] =
      texture.reference_slot < slots.size() ? Json(slots[texture.reference_slot].ToString()) : Json();
  json["uv_set"] = texture.uv_set;
  json["offset"] = Numbers(texture.transform.offset);
  json["scale"] = Numbers(texture.transform.scale);
  json["rotation"] = Number(texture.transform.rotation);
  json["wrap_u"] = Spelling(kWraps, texture.sampler.wrap_u);
  json["wrap_v"] = Spelling(kWraps, texture.sampler.wrap_v);
  json["mag_filter"] = Spelling(kFilters, texture.sampler.mag_filter);
  json["min_filter"] = Spelling(kFilters, texture.sampler.min_filter);
  json["mip_filter"] = Spelling(kFilters, texture.sampler.mip_filter);
  return json;
}

Json DescribeParameter(const MaterialParameter& parameter) {
  if (parameter.type == ParameterType::kText) return ValidUtf8(parameter.text);
  if (parameter.type == ParameterType::kFlag) return parameter.numbers[0] != 0;
  return parameter.count == 1 ? Number(parameter.numbers[0])
                              : Numbers(std::span(parameter.numbers).first(parameter.count));
}

class MaterialExporter final : public Exporter {
 public:
  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const MaterialView material, MaterialView::Open(asset.bytes));
    const MaterialFactors factors = material.Factors();
    Json json;
    json["base_color"] = Numbers(factors.base_color);
    json["metallic"] = Number(factors.metallic);
    json["roughness"] = Number(factors.roughness);
    json["emissive"] = Numbers(factors.emissive);
    json["normal_scale"] = Number(factors.normal_scale);
    json["occlusion_strength"] = Number(factors.occlusion_strength);
    json["alpha_mode"] = Spelling(kAlphaModes, material.GetAlphaMode());
    json["alpha_cutoff"] = Number(factors.alpha_cutoff);
    json["double_sided"] = material.IsDoubleSided();
    json["unlit"] = material.IsUnlit();
    json["textures"] = Json::object();
    for (std::uint32_t i = 0; i < material.TextureCount(); ++i) {
      const MaterialTexture texture = material.Texture(i);
      json["textures"][ValidUtf8(texture.role)] = DescribeTexture(texture, asset.slots);
    }
    json["parameters"] = Json::object();
    for (std::uint32_t i = 0; i < material.ParameterCount(); ++i) {
      const MaterialParameter parameter = material.Parameter(i);
      json["parameters"][ValidUtf8(parameter.name)] = DescribeParameter(parameter);
    }
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json") {
      return Unsupported("a material cannot be exported as ." + options.extension, "use .json");
    }
    GALLEY_ASSIGN(const Json json, Describe(asset));
    const std::string text = json.dump(2) + '\n';
    return Bytes(text.begin(), text.end());
  }
};

}  // namespace

std::unique_ptr<Exporter> MakeMaterialExporter() {
  return std::make_unique<MaterialExporter>();
}

}  // namespace galley
