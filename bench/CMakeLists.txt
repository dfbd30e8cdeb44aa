# Each file here is one program, named bench-<file>. run.py runs them.
add_custom_target(benchmarks)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/encoders/CMakeLists.txt)
  add_subdirectory(encoders)
endif()
