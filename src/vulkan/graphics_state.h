#pragma once

#include "vulkan/calls.h"
#include "vulkan/pipeline_recipe.h"

namespace galley::vulkan {

std::uint32_t CountOf(const auto& items) {
  return static_cast<std::uint32_t>(items.size());
}

/// A cooked pipeline's fixed state, in Vulkan's structures. They point into this.
class GraphicsState {
 public:
  explicit GraphicsState(const PipelineRecipe& recipe);
  GraphicsState(const GraphicsState&) = delete;
  GraphicsState& operator=(const GraphicsState&) = delete;

  VkGraphicsPipelineCreateInfo Describe(std::span<const VkPipelineShaderStageCreateInfo> stages,
                                        VkPipelineLayout layout) const;

 private:
  void SetVertexInput(const PipelineView& list);
  void SetRaster(const PipelineState& state);
  void SetDepth(const PipelineState& state);
  void SetTargets(const PipelineView& list);

  const PipelineSources& sources_;
  std::vector<VkVertexInputBindingDescription> streams_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
  std::vector<VkPipelineColorBlendAttachmentState> blends_;
  std::vector<VkFormat> formats_;
  std::vector<VkDynamicState> dynamic_states_ = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  VkPipelineVertexInputStateCreateInfo vertex_input_{};
  VkPipelineInputAssemblyStateCreateInfo assembly_{};
  VkPipelineTessellationStateCreateInfo tessellation_{};
  VkPipelineViewportStateCreateInfo viewport_{};
  VkPipelineRasterizationStateCreateInfo raster_{};
  VkPipelineMultisampleStateCreateInfo multisample_{};
  VkPipelineDepthStencilStateCreateInfo depth_{};
  VkPipelineColorBlendStateCreateInfo blend_{};
  VkPipelineDynamicStateCreateInfo dynamic_{};
  VkPipelineRenderingCreateInfo rendering_{};
};

}  // namespace galley::vulkan
