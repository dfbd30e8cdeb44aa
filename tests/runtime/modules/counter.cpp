// A gameplay module whose state is one number. The host counts the modules that are running.
#include <cstring>
#include <utility>

#include "galley/module_reloader.h"

namespace {

int total = 0;

bool Start(void* host, const void* state, std::size_t size) {
  if (GALLEY_STEP == 0) return false;
  if (size == sizeof(total)) std::memcpy(&total, state, size);
  ++*static_cast<int*>(host);
  return true;
}

std::size_t Save(void* /*host*/, void* state, std::size_t capacity) {
  if (capacity >= sizeof(total)) std::memcpy(state, &total, sizeof(total));
  return sizeof(total);
}

void Stop(void* host) {
  --*static_cast<int*>(host);
}

}  // namespace

extern "C" const galley::GameModule galley_module = {.start = Start, .save = Save, .stop = Stop};

inline int& Step() {
  static int step = GALLEY_STEP;
  return step;
}

extern "C" int Count() {
  return total += std::exchange(Step(), GALLEY_STEP);
}
