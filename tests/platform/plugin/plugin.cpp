// A shared library for the tests to load.
#include "galley/module_reloader.h"

GALLEY_MODULE_EXPORT int CountCalls() {
  static int calls = 0;
  return ++calls;
}
