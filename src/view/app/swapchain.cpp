#include "view/app/swapchain.h"

#include <algorithm>

#include "view/app/viewer.h"

namespace galley::view {

Swapchain::Swapchain(const Context& context, VkSurfaceKHR surface, VkExtent2D size)
    : context_(context), size_(size) {
  VkSurfaceCapabilitiesKHR can{};
  Must(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(context.Lent().physical, surface, &can),
       "ask about the window");
  const auto formats =
      Enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, context.Lent().physical, surface);
  const auto format = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& each) {
    return each.format == VK_FORMAT_B8G8R8A8_SRGB || each.format == VK_FORMAT_R8G8B8A8_SRGB;
  });
  if (format == formats.end() || (can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0)
    throw Failure({ErrorCode::kSystem, "this display cannot show an sRGB picture",
                   "write a file instead, with -o out.png"});
  size_ = {std::clamp(size.width, can.minImageExtent.width, can.maxImageExtent.width),
           std::clamp(size.height, can.minImageExtent.height, can.maxImageExtent.height)};
  // The lowest bit is opaque, where that is offered.
  const auto alpha = static_cast<VkCompositeAlphaFlagBitsKHR>(can.supportedCompositeAlpha &
                                                              (~can.supportedCompositeAlpha + 1));
  swapchain_ = cleanup_.Make(
      context.Handle(), vkCreateSwapchainKHR, vkDestroySwapchainKHR,
      {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR, nullptr, 0, surface, can.minImageCount, format->format,
       format->colorSpace, size_, 1, VK_IMAGE_USAGE_TRANSFER_DST_BIT, VK_SHARING_MODE_EXCLUSIVE, 0, nullptr,
       can.currentTransform, alpha, VK_PRESENT_MODE_FIFO_KHR, VK_TRUE});
  images_ = Enumerate<VkImage>(vkGetSwapchainImagesKHR, context.Handle(), swapchain_);
  const auto make = [&] {
    return cleanup_.Make(context.Handle(), vkCreateSemaphore, vkDestroySemaphore,
                         {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
  };
  std::generate_n(std::back_inserter(drawn_), images_.size(), make);
  std::generate_n(std::back_inserter(acquired_), Viewer::kFramesInFlight + 1, make);
}

bool Swapchain::Present(Frame& frame, const Canvas& canvas) {
  VkSemaphore acquired = acquired_[turn_++ % acquired_.size()];
  std::uint32_t index = 0;
  const VkResult got =
      vkAcquireNextImageKHR(context_.Handle(), swapchain_, UINT64_MAX, acquired, nullptr, &index);
  if (got == VK_ERROR_OUT_OF_DATE_KHR) {
    frame.Submit();
    return false;
  }
  Must(got, "draw in the window");
  const auto corner = [](VkExtent2D size) {
    return VkOffset3D{static_cast<std::int32_t>(size.width), static_cast<std::int32_t>(size.height), 1};
  };
  const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  const VkImageBlit whole{color, {{}, corner(canvas.Size())}, color, {{}, corner(size_)}};
  ChangeLayout(frame.Commands(), images_[index], VK_IMAGE_LAYOUT_UNDEFINED,
               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  vkCmdBlitImage(frame.Commands(), canvas.Resolved(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, images_[index],
                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole, VK_FILTER_NEAREST);
  ChangeLayout(frame.Commands(), images_[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
               VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  frame.Submit(acquired, drawn_[index]);

  const VkPresentInfoKHR present{
      VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn_[index], 1, &swapchain_, &index};
  const VkResult shown = vkQueuePresentKHR(context_.Lent().queue, &present);
  if (shown != VK_ERROR_OUT_OF_DATE_KHR) Must(shown, "show the picture");
  return shown != VK_ERROR_OUT_OF_DATE_KHR;
}

}  // namespace galley::view
