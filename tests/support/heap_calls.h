// Counts this thread's calls of new and delete. A test program adds heap_calls.cpp to its own sources.
#pragma once

#include <cstddef>

namespace galley::test {

/// Always zero under a sanitizer, which has its own operators: replacing them would blind it.
std::size_t HeapCalls();

/// Those of them that are `new`.
std::size_t HeapAllocations();

}  // namespace galley::test
