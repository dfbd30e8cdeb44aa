find_library(GALLEY_PHYSFS physfs DOC "The peer of the runtime's benchmark")
if(GALLEY_PHYSFS)
  galley_program(bench-runtime "main.cpp;data.cpp;reading.cpp;streaming.cpp"
    galley::runtime galley_pack galley_formats galley_vfs galley_platform fmt::fmt PkgConfig::zstd ${GALLEY_PHYSFS})
  add_dependencies(benchmarks bench-runtime)
endif()
