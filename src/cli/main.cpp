#include "galley/main.h"

#ifdef GALLEY_HAS_MIMALLOC
#include <mimalloc.h>

#include <new>

// Where mimalloc was built as C, its own `new` ends the process in silence when memory runs out. A job that
// cannot have its memory must fail alone.
void* operator new(std::size_t size) {
  if (void* memory = mi_malloc(size)) return memory;
  throw std::bad_alloc();
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  if (void* memory = mi_malloc_aligned(size, static_cast<std::size_t>(alignment))) return memory;
  throw std::bad_alloc();
}

void* operator new[](std::size_t size) {
  return operator new(size);
}

void* operator new[](std::size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}
#endif

int main(int argc, char** argv) {
  return galley::Main(argc, argv);
}
