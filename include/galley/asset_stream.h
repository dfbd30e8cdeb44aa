#pragma once

#include <cstdint>
#include <span>

#include "galley/bytes.h"
#include "galley/result.h"

namespace galley {

/// An asset's cooked bytes, read in pieces and never in memory whole. One thread at a time.
class AssetStream {
 public:
  virtual ~AssetStream() = default;

  virtual ByteSize Size() const = 0;

  /// Fills `out`, which must lie within the size. May wait for the disk.
  virtual Status Read(std::uint64_t offset, std::span<std::uint8_t> out) = 0;
};

}  // namespace galley
