// The code that game-loop reloads. Change it and build `gameplay` while the game runs: the crate keeps its
// place.
#include <cmath>
#include <cstring>

#include "galley/module_reloader.h"

namespace {

float seconds = 0;

bool Start(void* /*host*/, const void* state, std::size_t size) {
  if (size == sizeof(seconds)) std::memcpy(&seconds, state, size);
  return true;
}

std::size_t Save(void* /*host*/, void* state, std::size_t capacity) {
  if (capacity >= sizeof(seconds)) std::memcpy(state, &seconds, sizeof(seconds));
  return sizeof(seconds);
}

}  // namespace

/// Moves the crate on by a frame, and returns how many metres away it is.
GALLEY_MODULE_EXPORT float MoveCrate() {
  seconds += 1.0F / 60;
  return 9 + 8 * std::cos(seconds * 2);
}

GALLEY_MODULE_EXPORT const galley::GameModule galley_module = {.start = Start, .save = Save};
