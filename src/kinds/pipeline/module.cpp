#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "formats/pipeline/pipeline_layout.h"
#include "galley/exporter.h"
#include "galley/module.h"
#include "galley/setting_fields.h"
#include "kinds/pipeline/canonical.h"
#include "kinds/pipeline/importer.h"
#include "kinds/shader/selection.h"
#include "kinds/shader/stage.h"
#include "kinds/shader/users.h"
#include "steps/damaged_product.h"
#include "steps/json_file.h"

namespace galley {
namespace pipeline_kind {
namespace {

struct PipelineSettings : SettingFields {
  std::size_t max_variants = Integer<std::size_t>("max_variants", 4096, {1, 1 << 20},
                                                  "A pipeline that lists more variants is an error.");
};

/// Variants that rules collapse into one are listed once.
Result<std::vector<std::string>> ListVariants(const CanonicalPipeline& pipeline,
                                              std::span<const shader::CanonicalShader> shaders) {
  const std::vector<VariantTable> tables = shader::TablesOf(shaders);
  std::vector<std::string> variants;
  std::set<Bytes> seen;
  for (const Selector& selector : pipeline.selectors) {
    Result<std::vector<std::string>> expanded = shader::ExpandSelector(selector.text, tables);
    if (!expanded)
      return Error{ErrorCode::kInvalid, expanded.GetError().message, expanded.GetError().help, selector.line};
    for (std::string& keywords : *expanded) {
      std::vector<VariantKey> keys;
      keys.reserve(tables.size());
      for (const VariantTable& table : tables) keys.push_back(table.Collapsed(table.KeyOf(keywords).value()));
      if (seen.insert(Pack(keys)).second) variants.push_back(std::move(keywords));
    }
  }
  return variants;
}

Result<Bytes> WritePipeline(const CanonicalPipeline& pipeline, std::span<const std::string> variants) {
  ByteWriter file;
  file.Write(pipeline_layout::Header());
  std::vector<ByteTable> texts;
  for (const std::string& keywords : variants) texts.push_back(AppendText(file, keywords));
  return FinishFile(file, pipeline_layout::Header{.state = pipeline.state,
                                                  .stages = AppendTable(file, pipeline.stages),
                                                  .targets = AppendTable(file, pipeline.targets),
                                                  .streams = AppendTable(file, pipeline.streams),
                                                  .attributes = AppendTable(file, pipeline.attributes),
                                                  .variants = AppendTable(file, texts)});
}

class PipelineCooker final : public Cooker {
 public:
  StepInfo Info() const override {
    return {.name = std::string(PipelineView::kKind),
            .settings = SpecsOf<PipelineSettings>(),
            .input_kinds = {Kind(ShaderView::kKind)}};
  }

  bool IsQuick(ByteSize /*cook_memory*/) const override { return true; }

  Result<Bytes> Cook(CookContext& context) const override {
    const auto pipeline = Unpack<CanonicalPipeline>(context.Product());
    if (!pipeline) return DamagedProduct("pipeline");
    GALLEY_ASSIGN(const auto shaders, shader::ReadShaderInputs(context, 0, pipeline->stages.size()));
    GALLEY_ASSIGN(const auto variants, ListVariants(*pipeline, shaders));
    const std::size_t cap = ReadSettings<PipelineSettings>(context.GetSettings()).max_variants;
    if (variants.size() > cap)
      return Invalid(fmt::format("lists {} variants, more than the cap of {}", variants.size(), cap),
                     "list fewer values, or raise max_variants");
    return WritePipeline(*pipeline, variants);
  }
};

class PipelineExporter final : public Exporter {
 public:
  using Json = nlohmann::ordered_json;

  Result<Json> Describe(const CookedAsset& asset) const override {
    GALLEY_ASSIGN(const PipelineView pipeline, PipelineView::Open(asset.bytes));
    const auto spelling = [](const auto& spellings, auto value) {
      return spellings.at(static_cast<std::size_t>(value));
    };
    Json json = {{"stages", Json::array()}, {"variants", pipeline.VariantCount()}};
    for (std::uint32_t i = 0; i < pipeline.StageCount(); ++i)
      json["stages"].push_back(shader::NameOf(pipeline.Stage(i)));
    if (pipeline.Stage(0) == ShaderStage::kCompute) return json;
    const PipelineState state = pipeline.State();
    json["topology"] =
        state.topology == Topology::kPatches ? "patches" : spelling(kTopologies, state.topology);
    json["cull"] = spelling(kCullModes, state.cull);
    json["samples"] = state.samples;
    json["depth_format"] = spelling(kTargetFormats, state.depth_format);
    json["targets"] = Json::array();
    for (std::uint32_t i = 0; i < pipeline.TargetCount(); ++i)
      json["targets"].push_back({{"format", spelling(kTargetFormats, pipeline.Target(i).format)},
                                 {"blends", pipeline.Target(i).Blends()}});
    return json;
  }

  Result<Bytes> Export(const CookedAsset& asset, const ExportOptions& options) const override {
    if (options.extension != "json")
      return Unsupported("a pipeline cannot be exported as ." + options.extension, "use .json");
    GALLEY_ASSIGN(Json json, Describe(asset));
    const PipelineView pipeline = *PipelineView::Open(asset.bytes);
    for (std::uint32_t i = 0; i < pipeline.VariantCount(); ++i)
      json["variant_list"].push_back(ValidUtf8(pipeline.Variant(i)));
    return AsJsonFile(json);
  }
};

}  // namespace
}  // namespace pipeline_kind

Module MakePipelineModule() {
  return {.importers = {pipeline_kind::MakePipelineImporter()},
          .cooker = std::make_shared<pipeline_kind::PipelineCooker>(),
          .exporter = std::make_shared<pipeline_kind::PipelineExporter>(),
          .look = {0x8faf45, "M3 9h5v6H3zM16 9h5v6h-5zM8 12h8"}};
}

}  // namespace galley
