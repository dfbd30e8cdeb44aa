// All that one pipeline is built from.
#pragma once

#include "base/hash.h"
#include "galley/vulkan_pipelines.h"

namespace galley::vulkan {

/// A copy of a cooked asset, since a build outlasts the frames that the manager keeps one for.
template <typename View>
struct Snapshot {
  explicit Snapshot(ByteSpan cooked) : bytes(cooked.begin(), cooked.end()), view(View::Open(bytes)) {}

  Bytes bytes;
  Result<View> view;
};

/// A request as it stood when its builds began.
struct PipelineSources {
  std::shared_ptr<const Snapshot<PipelineView>> list;
  std::vector<std::shared_ptr<const Snapshot<ShaderView>>> shaders;  ///< One for each stage of the list.
  VkPipelineLayout layout = nullptr;
  VkRenderPass render_pass = nullptr;
  std::uint32_t subpass = 0;
  std::uint32_t color_format = 0;
};

struct PipelineRecipe {
  struct Stage {
    ShaderStage stage;
    std::string_view entry_point;
    ShaderVariant variant;
  };

  PipelineSources sources;
  std::vector<Stage> stages;
  std::vector<ShaderBinding> bindings;  ///< In order of set and binding.
  std::uint32_t push_constant_size = 0;
  std::uint32_t stage_flags = 0;

  const PipelineView& List() const { return *sources.list->view; }

  /// Equal for recipes that give the same Pipeline.
  Hash Key() const;
};

/// Fails if the stages do not fit the list or each other, which Vulkan would not survive.
Result<PipelineRecipe> MakeRecipe(const PipelineSources& sources, std::string_view keywords);

}  // namespace galley::vulkan
