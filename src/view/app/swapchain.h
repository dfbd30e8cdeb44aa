#pragma once

#include "view/gpu/canvas.h"

namespace galley::view {

/// For one size of the window. Nothing may be in flight when it goes.
class Swapchain {
 public:
  Swapchain(const Context& context, VkSurfaceKHR surface, VkExtent2D size);

  /// Copies a canvas that has ended to the window, and submits the frame. False if the window has changed,
  /// and needs a new swapchain.
  bool Present(Frame& frame, const Canvas& canvas);

 private:
  const Context& context_;
  Cleanup cleanup_;
  VkExtent2D size_;
  VkSwapchainKHR swapchain_ = nullptr;
  std::vector<VkImage> images_;
  std::vector<VkSemaphore> drawn_;     ///< One for each image.
  std::vector<VkSemaphore> acquired_;  ///< Used in turn. There are more than frames in flight.
  std::size_t turn_ = 0;
};

}  // namespace galley::view
