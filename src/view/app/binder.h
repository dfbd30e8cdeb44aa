// Gives a pipeline its descriptors by the names in its reflection, so that any shader can be edited or
// brought in with no change here.
#pragma once

#include "galley/vulkan_pipelines.h"
#include "galley/vulkan_uploader.h"
#include "view/app/snapshot.h"
#include "view/gpu/frame.h"

namespace galley::view {

struct BinderInputs {
  std::array<const NamedInputs*, 2>
      named{};  ///< The first that has a name gives it. With none, zeros or white.
  AssetHandle white;
  ByteSpan palette;  ///< For a storage buffer called Palette.
  std::optional<std::uint32_t> mip;
};

class Binder {
 public:
  Binder(const Context& context, const vulkan::Uploader& uploader) : context_(context), uploader_(uploader) {}

  /// With an error, nothing may be drawn with it.
  Status Bind(Frame& frame, const vulkan::Pipeline& pipeline, const BinderInputs& inputs);

 private:
  Result<VkDescriptorImageInfo> ImageFor(const ShaderBinding& binding, const BinderInputs& inputs);
  VkSampler SamplerFor(const TextureSampler& sampler, std::optional<std::uint32_t> only_level);

  const Context& context_;
  const vulkan::Uploader& uploader_;
  Cleanup cleanup_;
  std::map<std::pair<std::array<std::uint8_t, sizeof(TextureSampler)>, std::optional<std::uint32_t>>,
           VkSampler>
      samplers_;
};

/// Of a texture, an environment or a lightmap.
Result<TextureView> AnyTexture(const AssetHandle& asset);

}  // namespace galley::view
