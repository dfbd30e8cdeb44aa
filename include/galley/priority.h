#pragma once

#include <cstdint>

namespace galley {

/// How urgently a source is cooked. A higher priority goes first, and sources of equal priority keep the
/// order in which they were queued.
enum class Priority : std::uint8_t {
  kBackground,  ///< Nobody is waiting for the result, as with a preview.
  kNormal,      ///< A scan found that the source is out of date.
  kImmediate,   ///< Someone has just saved the source, and is waiting to see it.
};

}  // namespace galley
