// What a game lends to galley::vulkan. docs/vulkan.md is its manual.
//
// Vulkan's own header may be included before this one, after it, or not at all.
#pragma once

#include <cstdint>
#include <mutex>

#include "galley/result.h"

static_assert(sizeof(void*) == 8, "only on 64 bits are all of Vulkan's handles pointers");

// NOLINTBEGIN(readability-identifier-naming): Vulkan's names.
using VkPhysicalDevice = struct VkPhysicalDevice_T*;
using VkDevice = struct VkDevice_T*;
using VkQueue = struct VkQueue_T*;
using VkDeviceMemory = struct VkDeviceMemory_T*;
using VkBuffer = struct VkBuffer_T*;
using VkImage = struct VkImage_T*;
using VkImageView = struct VkImageView_T*;
using VkPipeline = struct VkPipeline_T*;
using VkPipelineLayout = struct VkPipelineLayout_T*;
using VkDescriptorSetLayout = struct VkDescriptorSetLayout_T*;
using VkRenderPass = struct VkRenderPass_T*;
struct VkAllocationCallbacks;
struct VkMemoryRequirements;
// NOLINTEND(readability-identifier-naming)

namespace galley::vulkan {

/// All of it must outlive whatever is made on it.
struct Device {
  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;

  /// The one that draws with what is uploaded.
  VkQueue queue = nullptr;
  std::uint32_t queue_family = 0;

  /// Held for each submission, if other threads use the queue.
  std::mutex* queue_mutex = nullptr;
  const VkAllocationCallbacks* callbacks = nullptr;
};

enum class MemoryUse : std::uint8_t {
  kImage,    ///< Device-local, with optimal tiling.
  kBuffer,   ///< Device-local.
  kStaging,  ///< Host-visible, coherent and mapped.
};

struct GpuMemory {
  VkDeviceMemory memory = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  void* mapped = nullptr;  ///< At `offset`.
  void* user = nullptr;    ///< The allocator's own, such as a VmaAllocation.
};

/// Called on any thread.
class GpuAllocator {
 public:
  virtual ~GpuAllocator() = default;

  /// An error fails the asset.
  virtual Result<GpuMemory> Allocate(const VkMemoryRequirements& requirements, MemoryUse use) = 0;
  virtual void Free(const GpuMemory& memory) = 0;
};

}  // namespace galley::vulkan
