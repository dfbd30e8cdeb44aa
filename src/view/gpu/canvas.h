// What the viewer draws on: sRGB colour and depth with four samples, as its pipelines state.
#pragma once

#include <array>

#include "view/gpu/frame.h"

namespace galley::view {

class Canvas {
 public:
  Canvas(const Context& context, VkExtent2D size);

  VkExtent2D Size() const { return size_; }

  /// Clears depth to zero, which is infinitely far.
  void Begin(VkCommandBuffer commands, const std::array<float, 3>& background) const;

  /// Leaves Resolved as the source of a transfer.
  void End(VkCommandBuffer commands) const;
  VkImage Resolved() const { return resolved_.image; }

  /// After End: submits the frame, and waits for its rows of RGBA.
  Bytes Read(Frame& frame);

 private:
  struct Attachment {
    VkImage image = nullptr;
    VkImageView view = nullptr;
  };

  Attachment MakeAttachment(VkFormat format, VkSampleCountFlagBits samples);

  const Context& context_;
  VkExtent2D size_;
  Cleanup cleanup_;
  Attachment color_;
  Attachment depth_;
  Attachment resolved_;
  HostBuffer pixels_;
};

}  // namespace galley::view
