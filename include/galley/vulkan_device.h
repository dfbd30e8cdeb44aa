// The Vulkan objects that a game lends to galley::vulkan. The manual is docs/vulkan.md.
//
// You may include Vulkan's own header before this one, after it, or not at all.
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

/// The game's device and queue. The game owns all of these, and they must outlive every uploader and pipeline
/// library that is made with them.
struct Device {
  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;

  /// The queue that uploads are submitted to. It must be the one that draws with the uploaded assets.
  VkQueue queue = nullptr;
  std::uint32_t queue_family = 0;

  /// If other threads also submit to the queue, give the mutex that guards it. galley locks it for each
  /// submission.
  std::mutex* queue_mutex = nullptr;

  /// Passed to Vulkan whenever galley makes or destroys an object. It may be null.
  const VkAllocationCallbacks* callbacks = nullptr;
};

/// What a block of GPU memory is for, which decides the memory type that it needs.
enum class MemoryUse : std::uint8_t {
  kImage,    ///< Device-local memory for an image with optimal tiling.
  kBuffer,   ///< Device-local memory for a buffer.
  kStaging,  ///< Host-visible, coherent memory, which must be mapped.
};

/// A range of GPU memory that a GpuAllocator has given out.
struct GpuMemory {
  VkDeviceMemory memory = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  void* mapped = nullptr;  ///< For staging memory, the address of the byte at `offset`.
  void* user = nullptr;    ///< For the allocator's own use, such as a VmaAllocation.
};

/// Lets a game supply the uploader's GPU memory. It is called on any thread, and on several at once.
class GpuAllocator {
 public:
  virtual ~GpuAllocator() = default;

  /// Returns memory that meets the requirements. An error fails the asset that needed it.
  virtual Result<GpuMemory> Allocate(const VkMemoryRequirements& requirements, MemoryUse use) = 0;
  virtual void Free(const GpuMemory& memory) = 0;
};

}  // namespace galley::vulkan
