#pragma once

#include <atomic>

#include "vulkan/calls.h"
#include "vulkan/pipeline_recipe.h"

namespace galley::vulkan {

/// One thread builds it. Any may look once it is done.
class BuiltPipeline {
 public:
  BuiltPipeline(const Device& device, PipelineRecipe recipe)
      : device_(device), recipe_(std::move(recipe)), layout_(device), pipeline_(device) {}

  void Build(VkPipelineCache cache);

  bool IsDone() const { return is_done_; }
  const Status& Outcome() const { return outcome_; }
  const Pipeline& Get() const { return shown_; }

 private:
  Status MakeLayout();
  Status MakeSetLayout(std::uint32_t set);
  Status MakePipeline(VkPipelineCache cache);

  Device device_;
  PipelineRecipe recipe_;
  std::vector<Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout>> owned_set_layouts_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
  Owned<VkPipeline, vkDestroyPipeline> pipeline_;
  Pipeline shown_;
  Status outcome_;
  std::atomic<bool> is_done_ = false;
};

}  // namespace galley::vulkan
