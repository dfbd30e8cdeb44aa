#pragma once

#include <cstdint>

#include "base/byte_io.h"

namespace galley {

/// The caller has checked the bounds.
inline std::uint32_t BigEndianAt(ByteSpan bytes, std::size_t offset, std::size_t size) {
  std::uint32_t value = 0;
  for (const std::uint8_t byte : bytes.subspan(offset, size)) value = value << 8U | byte;
  return value;
}

/// Reads a number of up to four bytes. Past the end it gives zero, as any read does.
inline std::uint32_t ReadBigEndian(ByteReader& reader, std::size_t size) {
  const ByteSpan bytes = reader.Take(size);
  return BigEndianAt(bytes, 0, bytes.size());
}

}  // namespace galley
