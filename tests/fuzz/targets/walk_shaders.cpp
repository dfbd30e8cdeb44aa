#include <algorithm>

#include "fuzz/targets/checks.h"
#include "fuzz/targets/walks.h"
#include "galley/pipeline_view.h"
#include "galley/shader_view.h"

namespace galley::fuzz {
namespace {

void WalkVariables(const ShaderVariables& variables) {
  for (std::uint32_t i = 0; i < variables.Count(); ++i) Touch(variables[i].name);
}

void WalkVariant(const ShaderVariant& variant) {
  for (const ShaderTarget target : {ShaderTarget::kSpirv, ShaderTarget::kMsl, ShaderTarget::kDxil})
    Touch(variant.Code(target));
  for (std::uint32_t i = 0; i < variant.BindingCount(); ++i) {
    const ShaderBinding binding = variant.Binding(i);
    Require(binding.type <= BindingType::kAccelerationStructure && binding.shape <= ImageShape::kCubeArray,
            "a binding's type is known");
    Touch(binding.name);
    WalkVariables(binding.block.members);
  }
  for (const ShaderVariables& variables :
       {variant.PushConstants().members, variant.Inputs(), variant.Outputs(), variant.Constants()})
    WalkVariables(variables);
  (void)variant.WorkgroupSize(), (void)variant.PushConstantsMetalIndex();
}

void WalkList(const VariantList& list) {
  for (std::uint32_t keyword = 0; keyword < list.KeywordCount(); ++keyword) {
    for (const VariantKey key :
         {VariantKey::kDefault, list.KeyAt(list.Count() - 1), VariantKey{UINT64_MAX}}) {
      const std::string text =
          std::string(list.KeywordName(keyword)) + '=' + std::string(list.ValueIn(key, keyword));
      RequireBelow(list.Find(list.KeyOf(text, key).value_or(key)), list.Count());
    }
  }
}

bool IsKnown(const BlendEquation& blend) {
  return std::max(blend.source, blend.destination) <= BlendFactor::kOneMinusDstAlpha &&
         blend.op <= BlendOp::kMax;
}

}  // namespace

void WalkVariants(ByteSpan summary) {
  if (const Result<VariantList> list = VariantList::Open(summary)) WalkList(*list);
}

bool WalkShader(ByteSpan bytes) {
  const Result<ShaderView> shader = ShaderView::Open(bytes);
  if (!shader) return false;
  Require(shader->Stage() <= ShaderStage::kCallable, "a stage is known");
  for (const ShaderTarget target : {ShaderTarget::kSpirv, ShaderTarget::kMsl, ShaderTarget::kDxil}) {
    const std::string_view entry = shader->EntryPoint(target);
    Require(*(entry.data() + entry.size()) == 0, "a zero follows an entry point");
  }
  WalkList(shader->Variants());
  for (std::uint32_t i = 0; i < shader->Variants().Count(); ++i) WalkVariant(shader->VariantAt(i));
  WalkVariant(shader->Find("FOG=1,TONE=LIGHT"));
  WalkVariant(shader->Find(VariantKey{UINT64_MAX}));
  return true;
}

bool WalkPipeline(ByteSpan bytes) {
  const Result<PipelineView> pipeline = PipelineView::Open(bytes);
  if (!pipeline) return false;
  const PipelineState state = pipeline->State();
  Require(state.cull <= CullMode::kBack && state.polygon <= PolygonMode::kPoint &&
              state.depth_format <= TargetFormat::kR32ui &&
              std::max(state.depth_compare, state.stencil.compare) <= CompareOp::kAlways &&
              std::max({state.stencil.pass, state.stencil.fail, state.stencil.depth_fail}) <=
                  StencilOp::kDecrementWrap,
          "a pipeline's state is known");
  for (std::uint32_t i = 0; i < pipeline->StageCount(); ++i)
    Require(pipeline->Stage(i) <= ShaderStage::kCallable, "a stage is known");
  for (std::uint32_t i = 0; i < pipeline->VariantCount(); ++i) Touch(pipeline->Variant(i));
  for (std::uint32_t i = 0; i < pipeline->TargetCount(); ++i) {
    const ColorTarget target = pipeline->Target(i);
    Require(target.format <= TargetFormat::kR32ui && IsKnown(target.color) && IsKnown(target.alpha),
            "a target's state is known");
  }
  for (std::uint32_t i = 0; i < pipeline->AttributeCount(); ++i) {
    const PipelineAttribute attribute = pipeline->Attribute(i);
    Require(attribute.format <= VertexFormat::kSnorm10x3, "a vertex format is known");
    RequireBelow(attribute.stream, pipeline->StreamCount());
    (void)pipeline->Stream(attribute.stream);
  }
  return true;
}

}  // namespace galley::fuzz
