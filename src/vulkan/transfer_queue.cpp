#include "vulkan/transfer_queue.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace galley::vulkan {
namespace {

constexpr std::size_t kBatches = 8;

/// The size of the largest block of pixels, which a copy's offset must be a multiple of.
constexpr std::uint64_t kRingAlignment = 16;

}  // namespace

Status TransferQueue::Start(ByteSize ring_size) {
  ring_size_ = ring_size.bytes / kRingAlignment * kRingAlignment;
  if (ring_size_ == 0) return Invalid("the staging ring has no room", "raise UploaderOptions::staging");
  GALLEY_TRY(ring_.Make({ring_size_}, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, MemoryUse::kStaging));
  GALLEY_TRY(pool_.Create(vkCreateCommandPool,
                          VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                                  VK_COMMAND_POOL_CREATE_TRANSIENT_BIT |
                                                      VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                                  device_.queue_family},
                          "create a command pool"));
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.Get(),
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  while (batches_.size() < kBatches) {
    Batch& batch = batches_.emplace_back(Batch{Owned<VkFence, vkDestroyFence>(device_)});
    GALLEY_TRY(batch.fence.Create(vkCreateFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                                  "create a fence"));
    GALLEY_TRY(Check(vkAllocateCommandBuffers(device_.device, &one, &batch.commands), "allocate commands"));
  }
  return {};
}

Result<VkCommandBuffer> TransferQueue::Commands() {
  GALLEY_TRY(status_);
  if (submitted_ - ended_ == batches_.size()) return VkCommandBuffer{};
  VkCommandBuffer commands = At(submitted_ + 1).commands;
  if (is_open_) return commands;
  const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  GALLEY_TRY(Check(vkBeginCommandBuffer(commands, &once), "begin commands"));
  is_open_ = true;
  return commands;
}

ByteSize TransferQueue::Room() const {
  return {std::min(ring_size_ - (head_ - tail_), ring_size_ - head_ % ring_size_)};
}

VkDeviceSize TransferQueue::Stage(ByteSpan bytes) {
  assert(is_open_ && bytes.size() <= Room().bytes);
  const std::uint64_t offset = head_ % ring_size_;
  std::memcpy(ring_.Mapped() + offset, bytes.data(), bytes.size());
  head_ += (bytes.size() + kRingAlignment - 1) / kRingAlignment * kRingAlignment;
  staged_ += {bytes.size()};
  return offset;
}

Status TransferQueue::Submit() {
  if (!std::exchange(is_open_, false)) return status_;
  Batch& batch = At(submitted_ + 1);
  batch.ring_end = head_;
  // For buffers. Each image has a barrier of its own.
  const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT};
  vkCmdPipelineBarrier(batch.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                       1, &written, 0, nullptr, 0, nullptr);
  status_ = Check(vkEndCommandBuffer(batch.commands), "end commands");
  if (status_) status_ = Check(vkResetFences(device_.device, 1, &batch.fence.Get()), "reset a fence");
  GALLEY_TRY(status_);
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &batch.commands};
  const auto lock = device_.queue_mutex != nullptr ? std::unique_lock(*device_.queue_mutex)
                                                   : std::unique_lock<std::mutex>();
  status_ = Check(vkQueueSubmit(device_.queue, 1, &submit, batch.fence.Get()), "submit an upload");
  if (status_) ++submitted_;
  return status_;
}

Status TransferQueue::Poll() {
  while (ended_ < submitted_) {
    const VkResult state = vkGetFenceStatus(device_.device, At(ended_ + 1).fence.Get());
    GALLEY_TRY(Check(state, "finish an upload"));
    if (state != VK_SUCCESS) break;
    tail_ = At(++ended_).ring_end;
  }
  return status_;
}

void TransferQueue::WaitForAll() {
  if (std::exchange(is_open_, false)) vkResetCommandBuffer(At(submitted_ + 1).commands, 0);
  for (; ended_ < submitted_; ++ended_)
    vkWaitForFences(device_.device, 1, &At(ended_ + 1).fence.Get(), VK_TRUE, UINT64_MAX);
}

}  // namespace galley::vulkan
