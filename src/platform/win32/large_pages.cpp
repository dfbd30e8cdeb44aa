#include "platform/large_pages.h"

namespace galley {

// Windows gives large pages only to an account with the right to lock memory, which a player does not have.
void PreferLargePages(const void* /*block*/, std::size_t /*size*/) {}

}  // namespace galley
