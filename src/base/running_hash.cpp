#include "base/running_hash.h"

#include <xxhash.h>

#include <cassert>

namespace galley {

void RunningHash::FreeState::operator()(XXH3_state_s* state) const {
  XXH3_freeState(state);
}

RunningHash::RunningHash() : state_(XXH3_createState()) {
  assert(state_ != nullptr);
  XXH3_128bits_reset(state_.get());
}

void RunningHash::Add(ByteSpan data) {
  XXH3_128bits_update(state_.get(), data.data(), data.size());
}

Hash RunningHash::Get() const {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits_digest(state_.get()));
  Hash hash;
  std::memcpy(hash.bytes.data(), canonical.digest, hash.bytes.size());
  return hash;
}

}  // namespace galley
