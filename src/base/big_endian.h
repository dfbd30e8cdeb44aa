#pragma once

#include <cstdint>

#include "galley/bytes.h"

namespace galley {

/// The caller has checked the bounds.
inline std::uint32_t BigEndianAt(ByteSpan bytes, std::size_t offset, std::size_t size) {
  std::uint32_t value = 0;
  for (const std::uint8_t byte : bytes.subspan(offset, size)) value = value << 8U | byte;
  return value;
}

}  // namespace galley
