// The staging ring, and the batches of commands that read from it. On the game's thread. Nothing but
// WaitForAll waits, and nothing but Start allocates.
#pragma once

#include <vector>

#include "vulkan/resources.h"

namespace galley::vulkan {

/// Batches end in the order of their numbers.
enum class BatchNumber : std::uint64_t { kNone };

class TransferQueue {
 public:
  explicit TransferQueue(Gpu& gpu) : device_(gpu.device), ring_(gpu), pool_(gpu.device) {}
  ~TransferQueue() { WaitForAll(); }

  Status Start(ByteSize ring_size);

  /// The open batch's commands, begun if need be. Null while every batch is in flight.
  Result<VkCommandBuffer> Commands();
  BatchNumber OpenBatch() const { return BatchNumber{submitted_ + 1}; }

  /// The most that Stage takes now. It is zero, or enough for any block of pixels.
  ByteSize Room() const;

  /// Copies `bytes` into the ring for the open batch, and returns where they are in Ring.
  VkDeviceSize Stage(ByteSpan bytes);
  VkBuffer Ring() const { return ring_.Get(); }
  ByteSize Staged() const { return staged_; }

  /// Does nothing if no batch is open.
  Status Submit();

  /// Takes note of the batches that have ended, and frees their part of the ring.
  Status Poll();
  bool HasEnded(BatchNumber batch) const { return static_cast<std::uint64_t>(batch) <= ended_; }

  /// Drops the open batch.
  void WaitForAll();

 private:
  struct Batch {
    Owned<VkFence, vkDestroyFence> fence;
    VkCommandBuffer commands = nullptr;
    std::uint64_t ring_end = 0;
  };

  Batch& At(std::uint64_t number) { return batches_[number % batches_.size()]; }

  Device device_;
  Buffer ring_;
  Owned<VkCommandPool, vkDestroyCommandPool> pool_;
  std::vector<Batch> batches_;
  std::uint64_t ring_size_ = 0;
  std::uint64_t head_ = 0;  ///< This and the tail only grow.
  std::uint64_t tail_ = 0;
  std::uint64_t submitted_ = 0;
  std::uint64_t ended_ = 0;
  ByteSize staged_;
  bool is_open_ = false;
  Status status_;  ///< A batch that was lost took others' commands with it, so nothing works after that.
};

}  // namespace galley::vulkan
