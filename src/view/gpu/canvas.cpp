#include "view/gpu/canvas.h"

#include <fmt/core.h>

namespace galley::view {

Canvas::Canvas(const Context& context, VkExtent2D size) : context_(context), size_(size) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(context.Lent().physical, &properties);
  const VkPhysicalDeviceLimits& limits = properties.limits;
  if (size.width > limits.maxFramebufferWidth || size.height > limits.maxFramebufferHeight)
    throw Failure({ErrorCode::kUnsupported,
                   fmt::format("this GPU draws at most {}x{} pixels", limits.maxFramebufferWidth,
                               limits.maxFramebufferHeight),
                   "lower --size"});
  color_ = MakeAttachment(VK_FORMAT_R8G8B8A8_SRGB, VK_SAMPLE_COUNT_4_BIT);
  depth_ = MakeAttachment(VK_FORMAT_D32_SFLOAT, VK_SAMPLE_COUNT_4_BIT);
  resolved_ = MakeAttachment(VK_FORMAT_R8G8B8A8_SRGB, VK_SAMPLE_COUNT_1_BIT);
}

Canvas::Attachment Canvas::MakeAttachment(VkFormat format, VkSampleCountFlagBits samples) {
  const bool is_depth = format == VK_FORMAT_D32_SFLOAT;
  const VkImageUsageFlags usage = is_depth
                                      ? VkImageUsageFlags{VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}
                                      : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  VkImage image = context_.MakeImage(cleanup_, {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                                nullptr,
                                                0,
                                                VK_IMAGE_TYPE_2D,
                                                format,
                                                {size_.width, size_.height, 1},
                                                1,
                                                1,
                                                samples,
                                                VK_IMAGE_TILING_OPTIMAL,
                                                usage});
  const VkImageAspectFlags aspect = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  return {image, cleanup_.Make(context_.Handle(), vkCreateImageView, vkDestroyImageView,
                               {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                nullptr,
                                0,
                                image,
                                VK_IMAGE_VIEW_TYPE_2D,
                                format,
                                {},
                                {aspect, 0, 1, 0, 1}})};
}

void Canvas::Begin(VkCommandBuffer commands, const std::array<float, 3>& background) const {
  constexpr VkImageLayout kColorLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
  constexpr VkImageLayout kDepthLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
  ChangeLayout(commands, color_.image, VK_IMAGE_LAYOUT_UNDEFINED, kColorLayout);
  ChangeLayout(commands, resolved_.image, VK_IMAGE_LAYOUT_UNDEFINED, kColorLayout);
  ChangeLayout(commands, depth_.image, VK_IMAGE_LAYOUT_UNDEFINED, kDepthLayout, VK_IMAGE_ASPECT_DEPTH_BIT);
  const VkRenderingAttachmentInfo color{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        nullptr,
                                        color_.view,
                                        kColorLayout,
                                        VK_RESOLVE_MODE_AVERAGE_BIT,
                                        resolved_.view,
                                        kColorLayout,
                                        VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                        {.color = {{background[0], background[1], background[2], 1}}}};
  const VkRenderingAttachmentInfo depth{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = depth_.view,
                                        .imageLayout = kDepthLayout,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE};
  const VkRect2D area{{}, size_};
  const VkRenderingInfo rendering{
      VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, area, 1, 0, 1, &color, &depth};
  vkCmdBeginRendering(commands, &rendering);
  const VkViewport viewport{0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height), 0, 1};
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &area);
}

void Canvas::End(VkCommandBuffer commands) const {
  vkCmdEndRendering(commands);
  ChangeLayout(commands, resolved_.image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
               VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

Bytes Canvas::Read(Frame& frame) {
  if (pixels_.buffer == nullptr)
    pixels_ = context_.MakeHostBuffer(cleanup_, {std::uint64_t{size_.width} * size_.height * 4});
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {size_.width, size_.height, 1}};
  vkCmdCopyImageToBuffer(frame.Commands(), resolved_.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                         pixels_.buffer, 1, &copy);
  frame.Submit();
  frame.Wait();
  return {pixels_.bytes.begin(), pixels_.bytes.end()};
}

}  // namespace galley::view
