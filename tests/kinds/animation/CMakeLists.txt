galley_test(animation LIBRARIES galley_kinds_animation galley_kinds_skeleton galley_kinds_mesh galley_formats galley_geometry)
target_sources(animation_test PRIVATE ../../support/heap_calls.cpp)
set_source_files_properties(corpus_test.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_CORPUS="${GALLEY_CORPUS}")
