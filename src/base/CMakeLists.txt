galley_layer(base NO_EXCEPTIONS LIBRARIES PkgConfig::xxhash Threads::Threads)

# Run-time dispatch triples XXH3's speed, and only some builds of the library have it.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::xxhash)
check_cxx_symbol_exists(XXH3_128bits_dispatch xxh_x86dispatch.h GALLEY_HAS_XXH_DISPATCH)
if(GALLEY_HAS_XXH_DISPATCH)
  set_source_files_properties(hash.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_HAS_XXH_DISPATCH)
endif()
