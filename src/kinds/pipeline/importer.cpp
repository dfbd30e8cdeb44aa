#include "kinds/pipeline/importer.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/try.h"
#include "kinds/pipeline/state_file.h"
#include "kinds/shader/stage.h"
#include "kinds/shader/users.h"

namespace galley::pipeline_kind {
namespace {

constexpr std::int64_t kPipelineFileVersion = 1;
constexpr std::size_t kStagesInFiles = static_cast<std::size_t>(ShaderStage::kMesh) + 1;

Status CheckStages(const toml::table& root, const std::vector<ShaderStage>& stages) {
  using enum ShaderStage;
  const auto has = [&](ShaderStage stage) { return std::ranges::count(stages, stage) > 0; };
  const auto refuse = [&](const std::string& message) {
    return ErrorAt(
        root.contains("stages") ? *root.get("stages") : root, message,
        R"(under [stages], name vertex = "a.vert" and fragment = "a.frag"; or mesh in place of vertex; or compute alone)");
  };
  if (has(kCompute)) {
    for (const char* key : {"state", "depth", "stencil", "targets", "vertex_streams"}) {
      if (root.contains(key))
        return ErrorAt(*root.get(key), fmt::format("a compute pipeline has no {}", key), "remove it");
    }
    return stages.size() == 1 ? Status() : refuse("a compute stage cannot have others beside it");
  }
  if (has(kVertex) == has(kMesh)) return refuse("a pipeline needs one vertex, mesh or compute stage");
  if (has(kTessControl) != has(kTessEvaluation))
    return refuse("tess_control and tess_evaluation need each other");
  if (has(kMesh) ? has(kTessControl) || has(kGeometry) : has(kTask))
    return refuse("task and mesh stages go only with a fragment stage");
  return {};
}

/// Only a file's name is checked here. Building the pipeline checks the rest.
Status CheckStageName(const Reference& reference, ShaderStage stage, const toml::node& node) {
  const std::optional<ShaderStage> named = shader::StageOfFileName(reference.path);
  if (!named || named == stage) return {};
  return ErrorAt(node,
                 fmt::format(R"("{}" is a {} shader, and is given as the {} stage)", reference.path,
                             shader::NameOf(*named), shader::NameOf(stage)),
                 "name another file, or another stage");
}

class PipelineImporter final : public Importer {
 public:
  StepInfo Info() const override { return {.name = "pipeline_file", .uses_requests = true}; }
  bool CanImport(std::string_view extension) const override { return extension == "pipeline"; }

  bool IsQuick(std::string_view /*extension*/, ByteSize size) const override { return size < kQuickToml; }

  Status Import(ImportContext& context) const override {
    GALLEY_ASSIGN(const toml::table root,
                  ParseToml(AsText(context.Source()), kPipelineFileVersion, &context));
    GALLEY_TRY(CheckKeys(
        root, {"version", "stages", "variants", "state", "depth", "stencil", "targets", "vertex_streams"}));
    CanonicalPipeline pipeline;
    GALLEY_ASSIGN(const auto variants, TablesAt(root, "variants"));
    TextList selectors(std::max<std::size_t>(variants.size(), 1));
    pipeline.selectors.resize(selectors.size());
    for (std::size_t i = 0; i < variants.size(); ++i) {
      GALLEY_ASSIGN(selectors[i], shader::ReadSelector(*variants[i], shader::Values::kSeveral));
      pipeline.selectors[i] = {selectors[i], variants[i]->source().begin.line};
    }

    GALLEY_ASSIGN(const toml::table* stages, TableAt(root, "stages"));
    GALLEY_TRY(
        CheckKeys(*stages, {shader::kStageNames.begin(), shader::kStageNames.begin() + kStagesInFiles}));
    std::vector<Reference> references;
    for (std::size_t index = 0; index < kStagesInFiles; ++index) {
      const toml::node* node = stages->get(shader::kStageNames.at(index));
      if (node == nullptr) continue;
      GALLEY_ASSIGN(references.emplace_back(), shader::ReadShaderReference(*node, selectors));
      GALLEY_TRY(CheckStageName(references.back(),
                                pipeline.stages.emplace_back(static_cast<ShaderStage>(index)), *node));
    }
    GALLEY_TRY(CheckStages(root, pipeline.stages));
    GALLEY_TRY(ReadFixedState(root, pipeline));
    context.Add(
        {.kind = Kind(PipelineView::kKind), .product = Pack(pipeline), .references = std::move(references)});
    return {};
  }
};

}  // namespace

std::unique_ptr<Importer> MakePipelineImporter() {
  return std::make_unique<PipelineImporter>();
}

}  // namespace galley::pipeline_kind
