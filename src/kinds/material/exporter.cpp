#include "kinds/material/exporter.h"

#include <array>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/try.h"
#include "galley/material_view.h"
#include "kinds/material/spellings.h"
#include "steps/json_file.h"

namespace galley {
namespace {

using Json = nlohmann::ordered_json;

template <typename Enum>
const char* Spelling(const std::array<const char*, 3>& spellings, Enum value) {
  return spellings.at(static_cast<std::size_t>(value));
}

Json DescribeTexture(const MaterialTexture& texture, std::span<const AssetId> slots) {
  Json json;
  json["id"] =
      texture.reference_slot < slots.size() ? Json(slots[texture.reference_slot].ToString()) : Json();
  json["uv_set"] = texture.uv_set;
  json["offset"] = AsPrinted(texture.transform.offset);
  json["scale"] = AsPrinted(texture.transform.scale);
  json["rotation"] = AsPrinted(texture.transform.rotation);
  json["wrap_u"] = Spelling(kWraps, texture.sampler.wrap_u);
  json["wrap_v"] = Spelling(kWraps, texture.sampler.wrap_v);
  json["mag_filter"] = Spelling(kFilters, texture.sampler.mag_filter);
  json["min_filter"] = Spelling(kFilters, texture.sampler.min_filter);
  json["mip_filter"] = Spelling(kFilters, texture.sampler.mip_filter);
  return json;
}

class MaterialExporter final : public Exporter {
 public:
  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const MaterialView material, MaterialView::Open(asset.bytes));
    const MaterialFactors factors = material.Factors();
    Json json;
    json["base_color"] = AsPrinted(factors.base_color);
    json["metallic"] = AsPrinted(factors.metallic);
    json["roughness"] = AsPrinted(factors.roughness);
    json["emissive"] = AsPrinted(factors.emissive);
    json["normal_scale"] = AsPrinted(factors.normal_scale);
    json["occlusion_strength"] = AsPrinted(factors.occlusion_strength);
    json["alpha_mode"] = Spelling(kAlphaModes, material.GetAlphaMode());
    json["alpha_cutoff"] = AsPrinted(factors.alpha_cutoff);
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
    if (material.ShaderCount() == 0) return json;
    for (std::uint32_t i = 0; i < material.ShaderCount() && material.ShaderSlot(i) < asset.slots.size(); ++i)
      json["shaders"].push_back(asset.slots[material.ShaderSlot(i)].ToString());
    json["keywords"] = ValidUtf8(material.Keywords());
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json") {
      return Unsupported("a material cannot be exported as ." + options.extension, "use .json");
    }
    GALLEY_ASSIGN(const Json json, Describe(asset));
    return AsJsonFile(json);
  }
};

}  // namespace

nlohmann::ordered_json DescribeParameter(const MaterialParameter& parameter) {
  using Value = nlohmann::ordered_json;
  if (parameter.type == ParameterType::kText) return ValidUtf8(parameter.text);
  if (parameter.type == ParameterType::kFlag) return parameter.numbers[0] != 0;
  Value numbers = Value::parse('[' + std::string(parameter.text) + ']', nullptr, /*allow_exceptions=*/false);
  const auto is_number = [](const Value& item) { return item.is_number(); };
  if (!numbers.is_array() || numbers.size() != parameter.count ||
      !std::all_of(numbers.begin(), numbers.end(), is_number))
    numbers = AsPrinted(std::span(parameter.numbers).first(parameter.count));
  return parameter.count == 1 ? numbers[0] : numbers;
}

std::unique_ptr<Exporter> MakeMaterialExporter() {
  return std::make_unique<MaterialExporter>();
}

}  // namespace galley
