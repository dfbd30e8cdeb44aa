// Reads the keys of a curve, in the layout of FBX 7 or of FBX 6, and works out the tangents that files leave
// out.
#pragma once

#include "kinds/mesh/fbx/records.h"

namespace galley::mesh::fbx {

/// How a curve goes from a key to the next.
enum class KeySpan : std::uint8_t {
  kStep,       ///< It holds the key's value.
  kEarlyStep,  ///< It jumps to the next key's value at once.
  kLinear,
  kCubic,
};

struct Tangent {
  double slope = 0;
  double weight = 1.0 / 3;  ///< How far into the span its handle reaches.
};

struct Key {
  double time = 0;  ///< In seconds.
  double value = 0;
  KeySpan span = KeySpan::kLinear;
  Tangent in;
  Tangent out;
};

/// `record` is an AnimationCurve, or a Channel in a take of FBX 6. The keys are finite, and their times do
/// not fall.
Result<std::vector<Key>> ReadKeys(const Record& record, double ticks_per_second);

}  // namespace galley::mesh::fbx
