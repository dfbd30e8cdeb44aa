galley_test(remote THREADED LIBRARIES galley::remote galley_formats galley_vfs galley_platform)
add_dependencies(remote_test toy-worker)
target_sources(remote_test PRIVATE ../pipeline/toy_kinds.cpp ../pipeline/toy_project.cpp)
set_source_files_properties(../pipeline/toy_project.cpp PROPERTIES
  COMPILE_DEFINITIONS GALLEY_TOY_WORKER="$<TARGET_FILE:toy-worker>")
