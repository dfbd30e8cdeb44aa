// Images and buffers, each with its memory. They are made on any thread.
#pragma once

#include <atomic>

#include "galley/bytes.h"
#include "vulkan/calls.h"

namespace galley::vulkan {

struct Gpu {
  Device device;
  GpuAllocator& allocator;
  std::atomic<std::uint64_t> bytes_in_use = 0;  ///< Staging aside.
};

class Allocation {
 public:
  explicit Allocation(Gpu& gpu) : gpu_(gpu) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  Status Make(const VkMemoryRequirements& requirements, MemoryUse use);
  const GpuMemory& Memory() const { return memory_; }

 private:
  Gpu& gpu_;
  GpuMemory memory_;
  ByteSize counted_;
};

class Buffer {
 public:
  explicit Buffer(Gpu& gpu) : device_(gpu.device.device), allocation_(gpu), buffer_(gpu.device) {}

  Status Make(ByteSize size, VkBufferUsageFlags usage, MemoryUse use);
  VkBuffer Get() const { return buffer_.Get(); }
  std::uint8_t* Mapped() const { return static_cast<std::uint8_t*>(allocation_.Memory().mapped); }

 private:
  VkDevice device_;
  Allocation allocation_;
  Owned<VkBuffer, vkDestroyBuffer> buffer_;
};

class Image {
 public:
  explicit Image(Gpu& gpu)
      : device_(gpu.device.device), allocation_(gpu), image_(gpu.device), view_(gpu.device) {}

  /// `view` lacks only the image and the format.
  Status Make(const VkImageCreateInfo& image, VkImageViewCreateInfo view);
  VkImage Get() const { return image_.Get(); }
  VkImageView View() const { return view_.Get(); }

 private:
  VkDevice device_;
  Allocation allocation_;
  Owned<VkImage, vkDestroyImage> image_;
  Owned<VkImageView, vkDestroyImageView> view_;
};

}  // namespace galley::vulkan
