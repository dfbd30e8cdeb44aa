#pragma once

#include <cstdint>

namespace galley {

/// Higher goes first. Within a level, work is first in, first out.
enum class Priority : std::uint8_t {
  kBackground,  ///< Nobody waits for it.
  kNormal,      ///< Found stale by a scan.
  kImmediate,   ///< Someone has just saved it.
};

}  // namespace galley
