#include "vulkan/pipeline_recipe.h"

#include <algorithm>

#include "base/serial.h"
#include "base/try.h"

namespace galley::vulkan {
namespace {

std::string Described(const ShaderVariable& variable) {
  return std::string(variable.name) + ", at location " + std::to_string(variable.place);
}

/// Two stages may call one block by different names, or declare only its first members.
bool AreDifferentBlocks(const ShaderBinding& a, const ShaderBinding& b) {
  for (std::uint32_t i = 0;
       a.name != b.name && i < std::min(a.block.members.Count(), b.block.members.Count()); ++i) {
    if (a.block.members[i].name != b.block.members[i].name) return true;
  }
  return false;
}

Status AddBinding(const ShaderBinding& binding, std::vector<ShaderBinding>& all) {
  const auto address = [](const ShaderBinding& each) { return std::pair(each.set, each.binding); };
  const auto place = std::ranges::lower_bound(all, address(binding), {}, address);
  if (place == all.end() || address(*place) != address(binding)) {
    all.insert(place, binding);
    return {};
  }
  // Only storage buffers are aliased on purpose.
  if (place->type != binding.type
          ? std::max(place->type, binding.type) > BindingType::kSampledImage
          : binding.type == BindingType::kUniformBuffer && AreDifferentBlocks(*place, binding))
    return Invalid(std::string(place->name) + " and " + std::string(binding.name) +
                       " differ, and both have binding " + std::to_string(binding.binding) + " of set " +
                       std::to_string(binding.set),
                   "give one of them another binding");
  // A texture and a sampler that share a binding are served by one descriptor.
  const BindingType type = place->type == binding.type ? binding.type : BindingType::kCombinedImageSampler;
  const std::uint32_t count =
      binding.count == 0 || place->count == 0 ? 0 : std::max(place->count, binding.count);
  if (place->type == BindingType::kSampler || binding.block.size > place->block.size) *place = binding;
  place->type = type;
  place->count = count;
  return {};
}

Status CheckAttributes(const PipelineView& list, const ShaderVariables& inputs) {
  for (std::uint32_t i = 0; i < inputs.Count(); ++i) {
    const ShaderVariable input = inputs[i];
    for (std::uint32_t column = 0; column < input.type.columns * input.type.count; ++column) {
      std::optional<VertexFormat> format;
      for (std::uint32_t a = 0; a < list.AttributeCount(); ++a) {
        if (list.Attribute(a).location == input.place + column) format = list.Attribute(a).format;
      }
      if (!format)
        return Invalid("the vertex stage reads " + Described(input) + ", and no attribute is there",
                       "add it to a [[vertex_streams]]");
      const bool is_whole = format >= VertexFormat::kUint8x4 && format <= VertexFormat::kUint16x4;
      if (input.type.scalar != (is_whole ? ScalarType::kUint : ScalarType::kFloat))
        return Invalid(
            "the vertex stage reads " + Described(input) + ", as another type than its attribute has",
            "read uint formats as uint, and all others as float");
    }
  }
  return {};
}

/// Blocks, arrays and matrices may match in many ways, so a stage that writes any is not checked.
Status CheckVaryings(const ShaderVariables& outputs, const ShaderVariables& inputs) {
  const auto is_plain = [](const ShaderType& type) {
    return type.scalar != ScalarType::kOther && type.columns == 1 && type.count == 1;
  };
  for (std::uint32_t i = 0; i < inputs.Count(); ++i) {
    const ShaderVariable input = inputs[i];
    bool is_met = !is_plain(input.type);
    for (std::uint32_t o = 0; o < outputs.Count() && !is_met; ++o) {
      const ShaderVariable output = outputs[o];
      is_met =
          !is_plain(output.type) || (output.place == input.place && output.type.scalar == input.type.scalar &&
                                     output.type.rows >= input.type.rows);
    }
    if (!is_met)
      return Invalid("the fragment stage reads " + Described(input) +
                         ", and the vertex stage writes nothing like it there",
                     "declare it alike in both");
  }
  return {};
}

void PackVariables(Packer& packer, const ShaderVariables& variables) {
  packer(variables.Count());
  for (std::uint32_t i = 0; i < variables.Count(); ++i)
    packer(variables[i].name, variables[i].type, variables[i].place);
}

}  // namespace

Result<PipelineRecipe> MakeRecipe(const PipelineSources& sources, std::string_view keywords) {
  PipelineRecipe recipe{sources};
  const PipelineView& list = recipe.List();
  for (std::uint32_t index = 0; index < list.StageCount(); ++index) {
    const ShaderView& shader = *sources.shaders[index]->view;
    const ShaderVariant variant = shader.Find(keywords);
    if (shader.Stage() != list.Stage(index))
      return Invalid("one of its shaders is for another stage than it is given as",
                     "`galley info` shows a shader's stage");
    if (variant.IsFallback())
      return Invalid("one of its shaders has no such variant",
                     "`galley export SHADER -o a.json` lists those that were cooked");
    if (variant.Code().empty())
      return Invalid("one of its shaders has no SPIR-V", R"(add "spirv" to shader_targets)");
    recipe.stages.push_back({shader.Stage(), shader.EntryPoint(), variant});
    recipe.stage_flags |= 1U << static_cast<unsigned>(shader.Stage());
    recipe.push_constant_size =
        std::max(recipe.push_constant_size, (variant.PushConstants().size + 3) / 4 * 4);
    for (std::uint32_t i = 0; i < variant.BindingCount(); ++i)
      GALLEY_TRY(AddBinding(variant.Binding(i), recipe.bindings));
  }
  const PipelineRecipe::Stage& first = recipe.stages.front();
  if (first.stage != ShaderStage::kVertex) return recipe;
  if (!list.State().IsDynamic(DynamicState::kVertexInput))
    GALLEY_TRY(CheckAttributes(list, first.variant.Inputs()));
  if (recipe.stages.size() == 2 && recipe.stages[1].stage == ShaderStage::kFragment)
    GALLEY_TRY(CheckVaryings(first.variant.Outputs(), recipe.stages[1].variant.Inputs()));
  return recipe;
}

Hash PipelineRecipe::Key() const {
  const PipelineView& list = List();
  Packer packer;
  packer(reinterpret_cast<std::uintptr_t>(sources.layout),
         reinterpret_cast<std::uintptr_t>(sources.render_pass), sources.subpass, sources.color_format,
         push_constant_size, list.State(), list.TargetCount(), list.StreamCount(), list.AttributeCount(),
         stages.size());
  for (std::uint32_t i = 0; i < list.TargetCount(); ++i) packer(list.Target(i));
  for (std::uint32_t i = 0; i < list.StreamCount(); ++i) packer(list.Stream(i));
  for (std::uint32_t i = 0; i < list.AttributeCount(); ++i) packer(list.Attribute(i));
  for (const Stage& each : stages) packer(each.stage, each.entry_point, Hash::Of(each.variant.Code()));
  for (const ShaderBinding& each : bindings) {
    packer(each.name, each.type, each.shape, each.set, each.binding, each.count, each.block.size);
    PackVariables(packer, each.block.members);
  }
  return Hash::Of(packer.Writer().View());
}

}  // namespace galley::vulkan
