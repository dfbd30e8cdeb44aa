#include "vulkan/block_allocator.h"

#include <algorithm>
#include <cassert>
#include <list>
#include <vector>

#include "vulkan/calls.h"

namespace galley::vulkan {
namespace {

constexpr std::uint64_t kBlockSize = std::uint64_t{64} << 20U;

/// Holds only images or only buffers, so that the granularity between the two never matters.
struct MemoryBlock {
  struct Range {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  Owned<VkDeviceMemory, vkFreeMemory> memory;
  std::uint32_t type = 0;
  MemoryUse use = MemoryUse::kImage;
  std::uint64_t size = 0;
  void* mapped = nullptr;
  std::vector<Range> taken;  ///< In order.

  /// The first gap that fits.
  std::optional<GpuMemory> Take(const VkMemoryRequirements& needed) {
    std::uint64_t begin = 0;
    auto next = taken.begin();
    for (; next != taken.end() && begin + needed.size > next->begin; ++next)
      begin = (next->end + needed.alignment - 1) / needed.alignment * needed.alignment;
    if (begin + needed.size > size) return std::nullopt;
    taken.insert(next, {begin, begin + needed.size});
    return GpuMemory{memory.Get(), begin, needed.size,
                     mapped != nullptr ? static_cast<char*>(mapped) + begin : nullptr, this};
  }
};

class BlockAllocator final : public GpuAllocator {
 public:
  BlockAllocator(const Device& device, VkBufferUsageFlags buffer_usage)
      : device_(device), buffer_usage_(buffer_usage) {
    vkGetPhysicalDeviceMemoryProperties(device.physical, &properties_);
  }

  Result<GpuMemory> Allocate(const VkMemoryRequirements& requirements, MemoryUse use) override {
    GALLEY_ASSIGN(const std::uint32_t type, ChooseType(requirements.memoryTypeBits, use));
    std::unique_lock lock(mutex_);
    for (MemoryBlock& block : blocks_) {
      if (block.type != type || block.use != use) continue;
      if (const std::optional<GpuMemory> memory = block.Take(requirements)) return *memory;
    }
    // The driver may take milliseconds, and the game's thread must not wait for that in order to free.
    lock.unlock();
    const bool is_alone = use == MemoryUse::kStaging || requirements.size > kBlockSize / 2;
    Result<MemoryBlock> block = MakeBlock(type, use, is_alone ? requirements.size : kBlockSize);
    if (!block && !is_alone) return Adopt(MakeBlock(type, use, requirements.size), requirements);
    return Adopt(std::move(block), requirements);
  }

  void Free(const GpuMemory& memory) override {
    std::list<MemoryBlock> empty;
    const std::lock_guard lock(mutex_);
    const auto block =
        std::ranges::find_if(blocks_, [&](const MemoryBlock& each) { return &each == memory.user; });
    assert(block != blocks_.end() && "this memory is from another allocator");
    block->taken.erase(std::ranges::lower_bound(block->taken, memory.offset, {}, &MemoryBlock::Range::begin));
    if (block->taken.empty()) empty.splice(empty.end(), blocks_, block);
  }

 private:
  Result<std::uint32_t> ChooseType(std::uint32_t allowed, MemoryUse use) const {
    const VkMemoryPropertyFlags wanted = use == MemoryUse::kStaging ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                                          VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                                                    : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    // Vulkan lists the types with the fewest other properties first.
    for (std::uint32_t type = 0; type < properties_.memoryTypeCount; ++type) {
      if ((allowed >> type & 1U) != 0 && (properties_.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
    return Unsupported("the device has no suitable type of memory");
  }

  Result<MemoryBlock> MakeBlock(std::uint32_t type, MemoryUse use, std::uint64_t size) const {
    MemoryBlock block{Owned<VkDeviceMemory, vkFreeMemory>(device_), type, use, size};
    // A buffer can have a device address only in memory that was allocated for one.
    const VkMemoryAllocateFlagsInfo addressed{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                              VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const bool has_addresses =
        use == MemoryUse::kBuffer && (buffer_usage_ & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
    GALLEY_TRY(block.memory.Create(vkAllocateMemory,
                                   VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                                        has_addresses ? &addressed : nullptr, size, type},
                                   "allocate memory"));
    if (use == MemoryUse::kStaging)
      GALLEY_TRY(
          Check(vkMapMemory(device_.device, block.memory.Get(), 0, size, 0, &block.mapped), "map memory"));
    return block;
  }

  Result<GpuMemory> Adopt(Result<MemoryBlock> block, const VkMemoryRequirements& requirements) {
    GALLEY_TRY(block);
    const std::lock_guard lock(mutex_);
    return blocks_.emplace_back(*std::move(block)).Take(requirements).value();
  }

  Device device_;
  VkBufferUsageFlags buffer_usage_;
  VkPhysicalDeviceMemoryProperties properties_{};
  std::mutex mutex_;
  std::list<MemoryBlock> blocks_;
};

}  // namespace

std::unique_ptr<GpuAllocator> MakeBlockAllocator(const Device& device, std::uint32_t buffer_usage) {
  return std::make_unique<BlockAllocator>(device, buffer_usage);
}

}  // namespace galley::vulkan
