// Makes OpenEXR 3.1 decode DWA-compressed images the same way on every x86-64 CPU.
//
// The library has one inverse cosine transform for AVX and another for SSE2, and they round differently. It
// has no call to choose between them: it asks its class CpuId once, as it starts. The dynamic linker prefers
// a program's own definition of a function to a library's, so the constructor below answers instead, and
// reports only SSE2. Nothing of ours calls it, so the worker links this layer whole. Later releases
// of the library do not ask CpuId.
#include <OpenEXRConfig.h>

#if defined(__ELF__) && defined(__x86_64__) && OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR == 1

namespace OPENEXR_IMF_INTERNAL_NAMESPACE {

/// The library does not install the header that declares this. Its layout is the same throughout 3.1.
struct __attribute__((visibility("default"))) CpuId {
  CpuId();

  bool sse2 = true;
  bool sse3 = false;
  bool ssse3 = false;
  bool sse4_1 = false;
  bool sse4_2 = false;
  bool avx = false;
  bool f16c = false;
};

CpuId::CpuId() = default;

}  // namespace OPENEXR_IMF_INTERNAL_NAMESPACE

#endif
