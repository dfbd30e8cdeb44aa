#include "platform/large_pages.h"

#include <memory>

#include "platform/win32/handle.h"

namespace galley {

// Windows gives large pages only to an account with the right to lock memory, which a player does not have.
void PreferLargePages(const void* /*block*/, std::size_t /*size*/) {}

void DiscardPages(void* start, std::size_t size) {
  constexpr std::size_t kPage = 4096;
  if (std::align(kPage, kPage, start, size) != nullptr)
    VirtualAlloc(start, size / kPage * kPage, MEM_RESET, PAGE_READWRITE);
}

}  // namespace galley
