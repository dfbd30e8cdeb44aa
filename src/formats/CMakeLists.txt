galley_layer(formats NO_EXCEPTIONS HOT LIBRARIES meshoptimizer::meshoptimizer PkgConfig::zstd PkgConfig::lz4)

if(GALLEY_SANITIZERS)
  target_compile_definitions(galley_formats PRIVATE GALLEY_SANITIZED)
endif()

# A pak must decode to the same bytes in a game whose own flags ask for fast math.
if(NOT MSVC)
  target_compile_options(galley_formats PRIVATE -fno-fast-math -ffp-contract=off)
endif()
