#include "platform/large_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <memory>

namespace galley {

void PreferLargePages([[maybe_unused]] const void* block, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kSmallestBlock = std::size_t{2} << 20U;
  if (size < kSmallestBlock) return;
  // The advice covers the block's whole first page. Starting after it would split the block's mapping in two,
  // and realloc could then no longer resize it in place.
  const std::size_t before =
      reinterpret_cast<std::uintptr_t>(block) % static_cast<std::size_t>(getpagesize());
  madvise(const_cast<char*>(static_cast<const char*>(block)) - before, size + before, MADV_HUGEPAGE);
#endif
}

void DiscardPages(void* start, std::size_t size) {
  const auto page = static_cast<std::size_t>(getpagesize());
  if (std::align(page, page, start, size) != nullptr) madvise(start, size / page * page, MADV_DONTNEED);
}

}  // namespace galley
