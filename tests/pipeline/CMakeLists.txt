add_subdirectory(worker)
galley_test(pipeline THREADED LIBRARIES galley::pipeline galley_formats galley_vfs galley_platform galley_steps
  tomlplusplus::tomlplusplus)
add_dependencies(pipeline_test toy-worker)
set_source_files_properties(toy_project.cpp PROPERTIES
  COMPILE_DEFINITIONS GALLEY_TOY_WORKER="$<TARGET_FILE:toy-worker>")
target_sources(pipeline_test PRIVATE ../support/heap_calls.cpp)
