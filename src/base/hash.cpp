#include "base/hash.h"

#include <xxhash.h>
#ifdef GALLEY_HAS_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

#include "base/hex.h"

namespace galley {
namespace {

// The dispatcher picks its instruction set on first use, without a lock.
bool WarmDispatcher() {
  const std::array<std::uint8_t, 512> long_enough{};
  return XXH3_128bits(long_enough.data(), long_enough.size()).low64 != 0;
}

}  // namespace

Hash Hash::Of(ByteSpan data) {
  [[maybe_unused]] static const bool warm = WarmDispatcher();
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(data.data(), data.size()));
  Hash hash;
  std::memcpy(hash.bytes.data(), canonical.digest, hash.bytes.size());
  return hash;
}

std::optional<Hash> Hash::Parse(std::string_view text) {
  Hash hash;
  if (!FromHex(text, hash.bytes)) return std::nullopt;
  for (const char c : text) {
    if (c >= 'A' && c <= 'F') return std::nullopt;
  }
  return hash;
}

std::string Hash::ToString() const {
  return ToHex(bytes);
}

}  // namespace galley
