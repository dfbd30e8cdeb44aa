galley_layer(codecs NO_EXCEPTIONS HOT USES formats LIBRARIES hwy::hwy PkgConfig::zstd)

# Highway includes each source again for each target, by its name.
set_target_properties(galley_codecs PROPERTIES UNITY_BUILD OFF)

# Each target compiles every kernel once more. The kernels keep vectors in arrays, which SVE and RVV forbid.
target_compile_definitions(galley_codecs PRIVATE
  "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_EMU128|HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON))")

if(GALLEY_SANITIZERS)
  set_source_files_properties(rdo.cpp tile_encoder.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_SANITIZED)
endif()

# Like the decoder in formats, the pak codec's encoder needs exact floats.
if(NOT MSVC)
  target_compile_options(galley_codecs PRIVATE -fno-fast-math -ffp-contract=off)
endif()

# GCC vectorises a loop that chooses between floats only if it need not keep the exceptions that each one raises.
if(NOT MSVC)
  set_source_files_properties(samples.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
endif()

# No fuzz target feeds these encoders, and instrumenting them would double that build.
if(GALLEY_SANITIZERS MATCHES "fuzzer")
  file(GLOB encoders bc*_encoder.cpp block_encoder.cpp e*_encoder.cpp rdo.cpp astc/rdo*.cpp astc/search.cpp)
  set_source_files_properties(${encoders} PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O0")
endif()
