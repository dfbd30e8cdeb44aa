#pragma once

#include <cstddef>

namespace galley {

/// Tells the system that a block from `AllocatePages` is about to be filled from end to end. Where the system
/// can back it with large pages, that takes a few page faults instead of thousands.
void PreferLargePages(void* pages, std::size_t size);

}  // namespace galley
