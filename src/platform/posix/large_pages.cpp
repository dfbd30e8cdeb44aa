#include "platform/large_pages.h"

#include <sys/mman.h>

namespace galley {

void PreferLargePages([[maybe_unused]] void* pages, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  madvise(pages, size, MADV_HUGEPAGE);
#endif
}

}  // namespace galley
