#include <cassert>

#include "runtime/memory.h"

namespace galley::runtime {

Memory::Memory(const RuntimeOptions& options)
    : blocks_(*options.allocator, (std::size_t{options.max_assets} + 2) * (kMaxSlices + 1)),
      frames_in_flight_(options.frames_in_flight) {
  for (const MemoryPool& pool : options.pools)
    pools_.emplace_back(pool, *options.allocator, options.max_assets);
  pools_.emplace_back(MemoryPool{{}, options.budget}, *options.allocator, options.max_assets);
}

Pool& Memory::PoolOf(std::string_view kind) {
  for (Pool& pool : pools_) {
    if (std::find(pool.kinds.begin(), pool.kinds.end(), kind) != pool.kinds.end()) return pool;
  }
  return pools_.back();
}

Block& Memory::Reserve(Pool& pool, ByteSize size) {
  assert(blocks_.Spare() > 0);
  assert(pool.usage.used + size <= pool.usage.budget);
  Block& block = *blocks_.Add();
  block.pool = &pool;
  block.size = size;
  pool.usage.used += size;
  pool.usage.peak = std::max(pool.usage.peak, pool.usage.used);
  return block;
}

void Memory::MarkLeaving(const Residency& data, std::uint32_t first) {
  for (std::uint32_t i = first; i < data.count; ++i) {
    Block& block = *data.slices[i];
    if (!std::exchange(block.is_leaving, true)) block.pool->leaving += block.size;
  }
}

void Memory::Retire(const Residency& data, std::uint32_t first, std::optional<Frame> last_use) {
  MarkLeaving(data, first);
  if (data.upload != nullptr) Retire(*data.upload, last_use);
  for (std::uint32_t i = first; i < data.count; ++i) Retire(*data.slices[i], last_use);
}

void Memory::Retire(Block& block, std::optional<Frame> last_use) {
  ++retiring_;
  block.last_use = frame_;
  last_use && !IsOver(*last_use) ? retired_.PushBack(block) : QueueToFree(block);
}

void Memory::UnmarkLeaving(const Residency& data) {
  for (std::uint32_t i = 0; i < data.count; ++i) {
    Block& block = *data.slices[i];
    if (std::exchange(block.is_leaving, false)) block.pool->leaving -= block.size;
  }
}

bool Memory::QueueOneToFree() {
  if (retired_.IsEmpty() || !IsOver(retired_.First()->last_use)) return false;
  QueueToFree(*retired_.PopFront());
  return true;
}

void Memory::QueueToFree(Block& block) {
  if (block.upload != UploadId::kNone) return uploads_to_destroy_.PushBack(block);
  slices_to_free_.PushBack(block);
  ++slices_to_free_count_;
}

std::size_t Memory::TakeSlicesToFree(BlockList& blocks) {
  if (!uploads_to_destroy_.IsEmpty()) return 0;
  blocks.TakeAll(slices_to_free_);
  return std::exchange(slices_to_free_count_, 0);
}

void Memory::Forget(Block& block) {
  assert(retiring_ > 0 && (block.is_leaving || block.size.bytes == 0));
  block.pool->usage.used -= block.size;
  block.pool->leaving -= block.size;
  blocks_.Remove(block);
  --retiring_;
}

}  // namespace galley::runtime
