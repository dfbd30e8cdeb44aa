# Each folder here is one program, named bench-<folder>. run.py runs them.
add_custom_target(benchmarks)
add_subdirectory(bare)
add_subdirectory(encoders)
add_subdirectory(import)
add_subdirectory(runtime)
if(GALLEY_VULKAN)
  add_subdirectory(uploads)
endif()
