#include "support/heap_calls.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations = 0;
thread_local std::size_t deletions = 0;

}  // namespace

std::size_t galley::test::HeapCalls() {
  return allocations + deletions;
}

std::size_t galley::test::HeapAllocations() {
  return allocations;
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto unit = static_cast<std::size_t>(alignment);
  void* block = std::aligned_alloc(unit, (std::max(size, unit) + unit - 1) / unit * unit);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void* operator new(std::size_t size) {
  return operator new (size, std::align_val_t{alignof(std::max_align_t)});
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  ++deletions;
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  operator delete(block);
}
#endif
