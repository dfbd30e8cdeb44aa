#pragma once

#include "base/hash.h"
#include "vfs/virtual_path.h"

namespace galley {

/// A large blob in the store, and a cooked file in GameData, is named by the hash of its bytes.
inline VirtualPath PathOfHash(const Hash& hash) {
  return VirtualPath::Trusted(hash.ToString());
}

}  // namespace galley
