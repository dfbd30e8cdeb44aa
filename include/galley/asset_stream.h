// Reads an asset that is too long to hold in memory. `AssetManager::OpenStream` makes one.
#pragma once

#include <cstdint>
#include <span>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// Gives an asset's cooked bytes in pieces. Use a stream on one thread at a time.
class AssetStream {
 public:
  virtual ~AssetStream() = default;

  /// Returns the size of the whole asset.
  virtual ByteSize Size() const = 0;

  /// Fills `out` with the bytes that start at `offset`. Fails if the range goes past the end of the asset or
  /// the bytes are damaged. May wait for the disk.
  virtual Status Read(std::uint64_t offset, std::span<std::uint8_t> out) = 0;
};

}  // namespace galley
