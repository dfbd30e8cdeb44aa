add_library(galley_test_support STATIC disk.cpp fake_contexts.cpp)
target_include_directories(galley_test_support PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(galley_test_support PUBLIC galley_base galley_steps fmt::fmt GTest::gmock)
set_source_files_properties(disk.cpp PROPERTIES
  COMPILE_DEFINITIONS "GALLEY_CORPUS=\"${GALLEY_CORPUS}\";GALLEY_TESTS=\"${PROJECT_SOURCE_DIR}/tests\"")
