#include "view/app/binder.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/try.h"

namespace galley::view {
namespace {

template <typename Map>
const typename Map::mapped_type* LookUp(const BinderInputs& inputs, Map NamedInputs::*map,
                                        std::string_view name) {
  for (const NamedInputs* named : inputs.named) {
    if (const auto found = (named->*map).find(name); found != (named->*map).end()) return &found->second;
  }
  return nullptr;
}

Bytes FillBlock(const ShaderBlock& block, const BinderInputs& inputs) {
  Bytes bytes(std::max(block.size, 4U));
  for (std::uint32_t index = 0; index < block.members.Count(); ++index) {
    const ShaderVariable member = block.members[index];
    const std::vector<float>* numbers = LookUp(inputs, &NamedInputs::numbers, member.name);
    const std::size_t end =
        index + 1 < block.members.Count() ? std::min(block.members[index + 1].place, block.size) : block.size;
    for (std::size_t i = 0; numbers != nullptr && i < numbers->size() && member.place + 4 * (i + 1) <= end;
         ++i) {
      const float number = (*numbers)[i];
      const auto word = member.type.scalar == ScalarType::kFloat
                            ? std::bit_cast<std::int32_t>(number)
                            : static_cast<std::int32_t>(std::clamp(number, -2e9F, 2e9F));
      std::memcpy(bytes.data() + member.place + 4 * i, &word, sizeof(word));
    }
  }
  return bytes;
}

ImageShape ShapeOf(const TextureView& texture) {
  return texture.IsCube()           ? ImageShape::kCube
         : texture.LayerCount() > 0 ? ImageShape::k2dArray
         : texture.Depth() > 0      ? ImageShape::k3d
                                    : ImageShape::k2d;
}

Error CannotGive(const ShaderBinding& binding) {
  return Unsupported(fmt::format("the viewer has nothing like {} to give a shader", binding.name),
                     "it gives uniform blocks, samplers, and a material's textures, each singly");
}

}  // namespace

Result<TextureView> AnyTexture(const AssetHandle& asset) {
  if (const Result<LightmapView> lightmap = asset.As<LightmapView>()) return lightmap->Texture();
  GALLEY_ASSIGN(const SlicedBytes bytes, asset.Data());
  return TextureView::Open(bytes);
}

Status Binder::Bind(Frame& frame, const vulkan::Pipeline& pipeline, const BinderInputs& inputs) {
  // In the order of BindingType.
  constexpr std::array kImageTypes = {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                      VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE};
  for (const ShaderBinding& binding : pipeline.bindings) {
    const bool is_palette =
        binding.type == BindingType::kStorageBuffer && binding.name == "Palette" && !inputs.palette.empty();
    if (binding.count != 1 || (binding.type > BindingType::kSampledImage &&
                               binding.type != BindingType::kUniformBuffer && !is_palette))
      return CannotGive(binding);
  }
  std::vector<VkDescriptorSet> sets;
  for (VkDescriptorSetLayout layout : pipeline.set_layouts) sets.push_back(frame.MakeSet(layout));
  for (const ShaderBinding& binding : pipeline.bindings) {
    VkDescriptorImageInfo image{};
    VkDescriptorBufferInfo buffer{};
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               nullptr,
                               sets[binding.set],
                               binding.binding,
                               0,
                               1,
                               VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                               &image,
                               &buffer};
    if (binding.type == BindingType::kStorageBuffer) {
      buffer = frame.Put(inputs.palette);
    } else if (binding.type == BindingType::kUniformBuffer) {
      write.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
      buffer = frame.Put(FillBlock(binding.block, inputs));
    } else {
      write.descriptorType = kImageTypes.at(static_cast<std::size_t>(binding.type));
      GALLEY_ASSIGN(image, ImageFor(binding, inputs));
    }
    vkUpdateDescriptorSets(context_.Handle(), 1, &write, 0, nullptr);
  }
  vkCmdBindPipeline(frame.Commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.pipeline);
  if (!sets.empty())
    vkCmdBindDescriptorSets(frame.Commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.layout, 0,
                            static_cast<std::uint32_t>(sets.size()), sets.data(), 0, nullptr);
  return {};
}

Result<VkDescriptorImageInfo> Binder::ImageFor(const ShaderBinding& binding, const BinderInputs& inputs) {
  if (binding.type == BindingType::kSampler) return VkDescriptorImageInfo{SamplerFor({}, std::nullopt)};
  const std::string_view name =
      binding.name.ends_with("_map") ? binding.name.substr(0, binding.name.size() - 4) : binding.name;
  const BoundTexture* named = LookUp(inputs, &NamedInputs::textures, name);
  const BoundTexture bound = named != nullptr ? *named : BoundTexture{inputs.white};
  const Result<TextureView> view = AnyTexture(bound.texture);
  const std::optional<vulkan::GpuTexture> texture = uploader_.Texture(bound.texture);
  if (!view || !texture || ShapeOf(*view) != binding.shape) return CannotGive(binding);
  std::optional<std::uint32_t> level;
  if (inputs.mip && bound.takes_mip_switch)
    level = std::clamp(*inputs.mip, texture->first_mip, view->MipCount() - 1) - texture->first_mip;
  return VkDescriptorImageInfo{SamplerFor(bound.sampler, level), texture->view,
                               VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

VkSampler Binder::SamplerFor(const TextureSampler& sampler, std::optional<std::uint32_t> only_level) {
  VkSampler& made =
      samplers_[{std::bit_cast<std::array<std::uint8_t, sizeof(TextureSampler)>>(sampler), only_level}];
  if (made != nullptr) return made;
  constexpr std::array kWraps = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                 VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  const auto filter = [](TextureFilter each) {
    return each == TextureFilter::kLinear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  };
  const bool is_smooth =
      !only_level && sampler.mip_filter == MipFilter::kLinear && sampler.mag_filter == TextureFilter::kLinear;
  // A level above zero always counts as minified.
  VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                           .magFilter = filter(sampler.mag_filter),
                           .minFilter = filter(only_level ? sampler.mag_filter : sampler.min_filter),
                           .mipmapMode = sampler.mip_filter == MipFilter::kLinear
                                             ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                             : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                           .addressModeU = kWraps.at(static_cast<std::size_t>(sampler.wrap_u)),
                           .addressModeV = kWraps.at(static_cast<std::size_t>(sampler.wrap_v)),
                           .anisotropyEnable = is_smooth && context_.MostAnisotropy() > 1,
                           .maxAnisotropy = context_.MostAnisotropy(),
                           .maxLod = sampler.mip_filter == MipFilter::kNone ? 0.25F : VK_LOD_CLAMP_NONE};
  if (only_level) info.minLod = info.maxLod = static_cast<float>(*only_level);
  return made = cleanup_.Make(context_.Handle(), vkCreateSampler, vkDestroySampler, info);
}

}  // namespace galley::view
