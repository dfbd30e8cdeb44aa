#pragma once

#include <cstddef>
#include <vector>

namespace galley {

/// Tells the system that a new block of memory is about to be filled from its start. Where the system can
/// back it with large pages, that takes a few page faults instead of thousands. A small block is left as it
/// is.
void PreferLargePages(const void* block, std::size_t size);

/// Tells the system that the content of part of a block is no longer needed, so that it can have the memory
/// back before the block is freed. The part may be written again, and until then its content is unspecified.
void DiscardPages(void* start, std::size_t size);

template <typename Value>
void ReserveLarge(std::vector<Value>& values, std::size_t count) {
  values.reserve(count);
  PreferLargePages(values.data(), values.capacity() * sizeof(Value));
}

}  // namespace galley
