// Looks into SPIR-V, and turns it into other languages, through SPIRV-Cross.
#pragma once

#include <spirv_cross_c.h>

#include <map>
#include <memory>
#include <span>

#include "kinds/shader/worker/front_end.h"

namespace galley::shader {

struct MetalIndices {
  std::uint32_t index = shader_layout::kNoIndex;
  std::uint32_t sampler = shader_layout::kNoIndex;
};

struct BindingSlot {
  spvc_resource_type type = SPVC_RESOURCE_TYPE_UNKNOWN;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  friend auto operator<=>(const BindingSlot&, const BindingSlot&) = default;
};

using MetalBindings = std::map<BindingSlot, MetalIndices>;

/// One entry point of a valid module.
class CrossModule {
 public:
  /// An empty `entry_point` means the only one.
  static Result<CrossModule> Open(const Spirv& spirv, spvc_backend backend, const std::string& entry_point);

  spvc_compiler Compiler() const { return compiler_; }
  ShaderStage Stage() const { return stage_; }
  const std::string& EntryPoint() const { return entry_point_; }

  std::span<const spvc_reflected_resource> Resources(spvc_resource_type type) const;

  /// Whether the entry point, or what it calls, names it.
  bool IsUsed(spvc_resource_type type, const spvc_reflected_resource& resource) const;
  BindingSlot SlotOf(spvc_resource_type type, const spvc_reflected_resource& resource) const;

  /// Returns the module in its backend's language. Afterwards EntryPoint gives the name used in that text.
  Result<std::string> Compile(const std::map<spvc_compiler_option, unsigned>& options);

  /// Once it is compiled to MSL.
  MetalBindings GetMetalBindings() const;

 private:
  Status Check(spvc_result result) const;
  Status ChooseEntryPoint(const std::string& wanted);

  std::unique_ptr<spvc_context_s, decltype(&spvc_context_destroy)> context_{nullptr, spvc_context_destroy};
  spvc_compiler compiler_ = nullptr;
  spvc_resources resources_ = nullptr;
  SpvExecutionModel model_ = SpvExecutionModelVertex;
  ShaderStage stage_ = ShaderStage::kVertex;
  std::string entry_point_;
};

/// The types of resource that take a descriptor.
inline constexpr std::array<std::pair<spvc_resource_type, BindingType>, 8> kBindingTypes = {{
    {SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, BindingType::kSampler},
    {SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, BindingType::kCombinedImageSampler},
    {SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, BindingType::kSampledImage},
    {SPVC_RESOURCE_TYPE_STORAGE_IMAGE, BindingType::kStorageImage},
    {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, BindingType::kUniformBuffer},
    {SPVC_RESOURCE_TYPE_STORAGE_BUFFER, BindingType::kStorageBuffer},
    {SPVC_RESOURCE_TYPE_SUBPASS_INPUT, BindingType::kInputAttachment},
    {SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE, BindingType::kAccelerationStructure},
}};

}  // namespace galley::shader
