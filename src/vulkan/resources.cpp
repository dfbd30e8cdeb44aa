#include "vulkan/resources.h"

namespace galley::vulkan {

Allocation::~Allocation() {
  if (memory_.memory != nullptr) gpu_.allocator.Free(memory_);
  gpu_.bytes_in_use -= counted_.bytes;
}

Status Allocation::Make(const VkMemoryRequirements& requirements, MemoryUse use) {
  GALLEY_ASSIGN(memory_, gpu_.allocator.Allocate(requirements, use));
  if (use == MemoryUse::kStaging)
    return memory_.mapped != nullptr ? Status() : Invalid("the GpuAllocator did not map the staging memory");
  counted_ = {requirements.size};
  gpu_.bytes_in_use += counted_.bytes;
  return {};
}

Status Buffer::Make(ByteSize size, VkBufferUsageFlags usage, MemoryUse use) {
  GALLEY_TRY(buffer_.Create(
      vkCreateBuffer,
      VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size.bytes, .usage = usage},
      "create a buffer"));
  VkMemoryRequirements requirements{};
  vkGetBufferMemoryRequirements(device_, Get(), &requirements);
  GALLEY_TRY(allocation_.Make(requirements, use));
  return Check(vkBindBufferMemory(device_, Get(), allocation_.Memory().memory, allocation_.Memory().offset),
               "bind a buffer's memory");
}

Status Image::Make(const VkImageCreateInfo& image, VkImageViewCreateInfo view) {
  GALLEY_TRY(image_.Create(vkCreateImage, image, "create an image"));
  VkMemoryRequirements requirements{};
  vkGetImageMemoryRequirements(device_, Get(), &requirements);
  GALLEY_TRY(allocation_.Make(requirements, MemoryUse::kImage));
  GALLEY_TRY(
      Check(vkBindImageMemory(device_, Get(), allocation_.Memory().memory, allocation_.Memory().offset),
            "bind an image's memory"));
  view.image = Get();
  view.format = image.format;
  return view_.Create(vkCreateImageView, view, "create an image's view");
}

}  // namespace galley::vulkan
