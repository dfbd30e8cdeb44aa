#include "kinds/shader/exporter.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "formats/shader/shader_layout.h"
#include "kinds/shader/selection.h"
#include "kinds/shader/stage.h"
#include "steps/json_file.h"

namespace galley::shader {
namespace {

using Json = nlohmann::ordered_json;

VariantTable TableOf(ByteSpan cooked) {
  return VariantTable(LoadAt<shader_layout::Header>(cooked, 0).variant_list.In(cooked));
}

/// Such as "float32x3", "float32x4x4" or "uint32[8]".
std::string TypeText(const ShaderType& type) {
  constexpr std::array kScalars = {"struct", "bool", "int", "uint", "float"};
  std::string text = kScalars.at(static_cast<std::size_t>(type.scalar));
  if (type.scalar > ScalarType::kBool) text += std::to_string(type.bits);
  if (type.columns > 1) text += fmt::format("x{}", type.columns);
  if (type.rows > 1) text += fmt::format("x{}", type.rows);
  return type.count == 1 ? text : type.count == 0 ? text + "[]" : fmt::format("{}[{}]", text, type.count);
}

Json VariablesJson(const ShaderVariables& variables, const char* place) {
  Json list = Json::array();
  for (std::uint32_t i = 0; i < variables.Count(); ++i)
    list.push_back({{"name", ValidUtf8(variables[i].name)},
                    {"type", TypeText(variables[i].type)},
                    {place, variables[i].place}});
  return list;
}

Json BlockJson(const ShaderBlock& block) {
  return {{"size", block.size}, {"members", VariablesJson(block.members, "offset")}};
}

Json BindingJson(const ShaderBinding& binding) {
  constexpr std::array kTypes = {"sampler",
                                 "combined_image_sampler",
                                 "sampled_image",
                                 "storage_image",
                                 "uniform_texel_buffer",
                                 "storage_texel_buffer",
                                 "uniform_buffer",
                                 "storage_buffer",
                                 "input_attachment",
                                 "acceleration_structure"};
  constexpr std::array kShapes = {"", "1d", "2d", "3d", "cube", "1d_array", "2d_array", "cube_array"};
  Json json = {{"name", ValidUtf8(binding.name)},
               {"type", kTypes.at(static_cast<std::size_t>(binding.type))},
               {"set", binding.set},
               {"binding", binding.binding},
               {"count", binding.count}};
  if (binding.shape != ImageShape::kNone) json["shape"] = kShapes.at(static_cast<std::size_t>(binding.shape));
  if (binding.block.members.Count() > 0) json.update(BlockJson(binding.block));
  if (binding.metal_index) json["metal_index"] = *binding.metal_index;
  if (binding.metal_sampler_index) json["metal_sampler_index"] = *binding.metal_sampler_index;
  return json;
}

Json ReflectionJson(const ShaderVariant& variant) {
  Json json = {{"bindings", Json::array()},
               {"push_constants", BlockJson(variant.PushConstants())},
               {"inputs", VariablesJson(variant.Inputs(), "location")},
               {"outputs", VariablesJson(variant.Outputs(), "location")},
               {"constants", VariablesJson(variant.Constants(), "id")}};
  for (std::uint32_t i = 0; i < variant.BindingCount(); ++i)
    json["bindings"].push_back(BindingJson(variant.Binding(i)));
  if (const auto index = variant.PushConstantsMetalIndex()) json["push_constants"]["metal_index"] = *index;
  if (variant.WorkgroupSize()[0] > 0) json["workgroup_size"] = variant.WorkgroupSize();
  return json;
}

Json Overview(const ShaderView& shader, const VariantTable& table) {
  Json json = {{"stage", NameOf(shader.Stage())},
               {"entry_point", ValidUtf8(shader.EntryPoint())},
               {"targets", Json::array()},
               {"keywords", Json::object()}};
  std::set<const std::uint8_t*> blobs;
  for (std::size_t index = 0; index < kTargetNames.size(); ++index) {
    const auto target = static_cast<ShaderTarget>(index);
    if (shader.VariantAt(0).Code(target).empty()) continue;
    for (std::uint32_t i = 0; json["targets"].empty() && i < table.KeyCount(); ++i)
      blobs.insert(shader.VariantAt(i).Code(target).data());
    json["targets"].push_back(kTargetNames.at(index));
  }
  for (std::uint32_t keyword = 0; keyword < table.KeywordCount(); ++keyword) {
    for (std::uint32_t digit = 0; digit < table.ValueCount(keyword); ++digit)
      json["keywords"][std::string(table.Name(keyword))].push_back(table.Value(keyword, digit));
  }
  json["variants"] = table.KeyCount();
  json["unique_blobs"] = blobs.size();
  return json;
}

Result<ShaderVariant> FindExactly(const ShaderView& shader, const VariantTable& table,
                                  const std::string& keywords) {
  GALLEY_ASSIGN(const std::vector<std::string> meant, ExpandSelector(keywords, {&table, 1}));
  if (meant.size() > 1) return Invalid("--variant takes one value for each keyword");
  const ShaderVariant variant = shader.Find(meant.front());
  if (!variant.IsFallback()) return variant;
  return NotFound(fmt::format("the variant {} was not cooked, since nothing uses it", keywords),
                  R"(name it in a material or a pipeline, or set shader_variants = "all")");
}

class ShaderExporter final : public Exporter {
 public:
  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const ShaderView shader, ShaderView::Open(asset.bytes));
    Json json = Overview(shader, TableOf(asset.bytes));
    json.update(ReflectionJson(shader.VariantAt(0)));
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    GALLEY_ASSIGN(const ShaderView shader, ShaderView::Open(asset.bytes));
    const VariantTable table = TableOf(asset.bytes);
    GALLEY_ASSIGN(const ShaderVariant variant, FindExactly(shader, table, options.variant));
    if (options.extension == "json") {
      Json json = Overview(shader, table);
      json.update(ReflectionJson(variant));
      for (std::uint32_t i = 0; i < table.KeyCount(); ++i)
        json["variant_list"].push_back(TextOf(table, table.KeyAt(i)));
      return AsJsonFile(json);
    }
    constexpr std::array<std::string_view, 3> kFileTypes = {"spv", "metal", "dxil"};
    for (std::size_t target = 0; target < kFileTypes.size(); ++target) {
      if (options.extension != kFileTypes.at(target) && options.extension != kTargetNames.at(target))
        continue;
      const ByteSpan code = variant.Code(static_cast<ShaderTarget>(target));
      if (!code.empty()) return Bytes(code.begin(), code.end());
      return NotFound(fmt::format("it was not cooked to {}", kTargetNames.at(target)),
                      fmt::format(R"(add "{}" to shader_targets)", kTargetNames.at(target)));
    }
    return Unsupported("a shader cannot be exported as ." + options.extension,
                       "use .spv, .metal or .dxil, or .json for its reflection and variants");
  }
};

}  // namespace

std::unique_ptr<Exporter> MakeShaderExporter() {
  return std::make_unique<ShaderExporter>();
}

}  // namespace galley::shader
