#include "vulkan/built_pipeline.h"

#include "vulkan/graphics_state.h"

namespace galley::vulkan {

void BuiltPipeline::Build(VkPipelineCache cache) {
  if (recipe_.sources.layout == nullptr) outcome_ = MakeLayout();
  shown_.layout = recipe_.sources.layout != nullptr ? recipe_.sources.layout : layout_.Get();
  if (outcome_) outcome_ = MakePipeline(cache);
  shown_ = {pipeline_.Get(),    shown_.layout, set_layouts_, recipe_.bindings, recipe_.push_constant_size,
            recipe_.stage_flags};
  is_done_ = true;
}

Status BuiltPipeline::MakeSetLayout(std::uint32_t set) {
  // In the order of BindingType.
  constexpr std::array kTypes = {VK_DESCRIPTOR_TYPE_SAMPLER,
                                 VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                 VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                 VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                 VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                 VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                                 VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                 VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                 VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
                                 VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR};
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (const ShaderBinding& each : recipe_.bindings) {
    if (each.set != set) continue;
    if (each.count == 0)
      return Unsupported("the array " + std::string(each.name) + " has no fixed length",
                         "give the pipeline a layout, in PipelineRequest::layout");
    bindings.push_back({each.binding, kTypes[static_cast<std::size_t>(each.type)], each.count,
                        each.type == BindingType::kInputAttachment
                            ? VkShaderStageFlags{VK_SHADER_STAGE_FRAGMENT_BIT}
                            : recipe_.stage_flags});
  }
  auto& layout = owned_set_layouts_.emplace_back(device_);
  GALLEY_TRY(
      layout.Create(vkCreateDescriptorSetLayout,
                    VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    nullptr, 0, CountOf(bindings), bindings.data()},
                    "create a set's layout"));
  set_layouts_.push_back(layout.Get());
  return {};
}

Status BuiltPipeline::MakeLayout() {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device_.physical, &properties);
  const VkPhysicalDeviceLimits& limits = properties.limits;
  if (recipe_.push_constant_size > limits.maxPushConstantsSize)
    return Unsupported("its push constants take " + std::to_string(recipe_.push_constant_size) +
                           " bytes, and this GPU has " + std::to_string(limits.maxPushConstantsSize),
                       "move some to a uniform block");
  const std::uint32_t sets = recipe_.bindings.empty() ? 0 : recipe_.bindings.back().set + 1;
  if (sets > limits.maxBoundDescriptorSets)
    return Unsupported("it uses set " + std::to_string(sets - 1) + ", and this GPU has " +
                           std::to_string(limits.maxBoundDescriptorSets) + " sets",
                       "number its sets from 0");
  for (std::uint32_t set = 0; set < sets; ++set) GALLEY_TRY(MakeSetLayout(set));
  const VkPushConstantRange push{recipe_.stage_flags, 0, recipe_.push_constant_size};
  return layout_.Create(vkCreatePipelineLayout,
                        VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                                   sets, set_layouts_.data(), push.size > 0 ? 1U : 0U, &push},
                        "create a pipeline's layout");
}

Status BuiltPipeline::MakePipeline(VkPipelineCache cache) {
  std::vector<Owned<VkShaderModule, vkDestroyShaderModule>> modules;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const PipelineRecipe::Stage& each : recipe_.stages) {
    const ByteSpan code = each.variant.Code();
    GALLEY_TRY(modules.emplace_back(device_).Create(
        vkCreateShaderModule,
        VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size(),
                                 reinterpret_cast<const std::uint32_t*>(code.data())},
        "take a shader"));
    stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                      static_cast<VkShaderStageFlagBits>(1U << static_cast<unsigned>(each.stage)),
                      modules.back().Get(), each.entry_point.data()});
  }
  if (recipe_.stages.front().stage == ShaderStage::kCompute) {
    const VkComputePipelineCreateInfo compute{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                              stages.front(), shown_.layout};
    return Check(
        vkCreateComputePipelines(device_.device, cache, 1, &compute, device_.callbacks, pipeline_.Target()),
        "build it");
  }
  const GraphicsState state(recipe_);
  const VkGraphicsPipelineCreateInfo graphics = state.Describe(stages, shown_.layout);
  return Check(
      vkCreateGraphicsPipelines(device_.device, cache, 1, &graphics, device_.callbacks, pipeline_.Target()),
      "build it");
}

}  // namespace galley::vulkan
