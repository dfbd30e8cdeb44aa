#include "view/gpu/frame.h"

#include <algorithm>
#include <array>
#include <utility>

namespace galley::view {
namespace {

constexpr ByteSize kBufferSize = Mebibytes(1);
constexpr std::size_t kBufferAlignment = 256;
constexpr std::uint32_t kSetsInPool = 256;
constexpr std::uint32_t kDescriptorsInPool = 16 * kSetsInPool;

}  // namespace

Frame::Frame(const Context& context)
    : context_(context),
      commands_(context.MakeCommands(cleanup_)),
      fence_(cleanup_.Make(context.Handle(), vkCreateFence, vkDestroyFence,
                           {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {}

void Frame::Wait() {
  // A lost device fails the next submission.
  if (std::exchange(is_in_flight_, false))
    vkWaitForFences(context_.Handle(), 1, &fence_, VK_TRUE, UINT64_MAX);
}

VkCommandBuffer Frame::Begin() {
  Wait();
  for (VkDescriptorPool pool : pools_) vkResetDescriptorPool(context_.Handle(), pool, 0);
  buffer_ = used_ = pool_ = 0;
  const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  Must(vkBeginCommandBuffer(commands_, &once), "begin a frame");
  return commands_;
}

void Frame::Submit(VkSemaphore wait, VkSemaphore signal) {
  const VkMemoryBarrier for_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                 VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &for_host,
                       0, nullptr, 0, nullptr);
  Must(vkEndCommandBuffer(commands_), "end a frame");
  Must(vkResetFences(context_.Handle(), 1, &fence_), "reset a fence");
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo submit{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, wait != nullptr ? 1U : 0U, &wait, &stage, 1, &commands_,
      signal != nullptr ? 1U : 0U,   &signal};
  Must(vkQueueSubmit(context_.Lent().queue, 1, &submit, fence_), "submit a frame");
  is_in_flight_ = true;
}

VkDescriptorBufferInfo Frame::Put(ByteSpan bytes) {
  for (; buffer_ < buffers_.size() && used_ + bytes.size() > buffers_[buffer_].bytes.size(); used_ = 0)
    ++buffer_;
  if (buffer_ == buffers_.size())
    buffers_.push_back(context_.MakeHostBuffer(cleanup_, std::max(kBufferSize, ByteSize{bytes.size()})));
  std::ranges::copy(bytes, buffers_[buffer_].bytes.data() + used_);
  const std::size_t offset = std::exchange(
      used_, used_ + (bytes.size() + kBufferAlignment - 1) / kBufferAlignment * kBufferAlignment);
  return {buffers_[buffer_].buffer, offset, bytes.size()};
}

VkDescriptorSet Frame::MakeSet(VkDescriptorSetLayout layout) {
  constexpr std::array<VkDescriptorPoolSize, 5> kSizes = {
      {{VK_DESCRIPTOR_TYPE_SAMPLER, kDescriptorsInPool},
       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kDescriptorsInPool},
       {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, kDescriptorsInPool},
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, kDescriptorsInPool},
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kSetsInPool}}};
  for (;; ++pool_) {
    const bool is_new = pool_ == pools_.size();
    if (is_new) {
      pools_.push_back(cleanup_.Make(context_.Handle(), vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kSetsInPool,
                                      kSizes.size(), kSizes.data()}));
    }
    const VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                          pools_[pool_], 1, &layout};
    VkDescriptorSet set = nullptr;
    const VkResult made = vkAllocateDescriptorSets(context_.Handle(), &one, &set);
    if (is_new) Must(made, "allocate descriptors");
    if (made == VK_SUCCESS) return set;
  }
}

}  // namespace galley::view
