find_package(GTest REQUIRED)
include(GoogleTest)

set(GALLEY_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH
  "Real files by other people. The tests that need them are skipped without it")

set(GALLEY_UNIT_TEST_OPTIONS "" CACHE STRING
  "Compiler options for the unit tests' own code, which takes much longer to optimise than to run")

add_custom_target(unit_tests)
add_custom_target(threaded_tests)
add_subdirectory(support)

# galley_test(<name> [LIBRARIES <target>...] [THREADED])
#
# Makes the GoogleTest program <name>_test from the current folder.
# Every one also runs under ASan and UBSan, and THREADED under TSan.
function(galley_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THREADED" "" "LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} galley_test_support GTest::gmock_main)
  target_compile_options(${name}_test PRIVATE ${GALLEY_UNIT_TEST_OPTIONS})
  add_dependencies(unit_tests ${name}_test)
  set_property(GLOBAL APPEND PROPERTY GALLEY_UNIT_TESTS "\"${name}_test\": \"${CMAKE_CURRENT_SOURCE_DIR}\"")
  set(label unit)
  if(arg_THREADED)
    add_dependencies(threaded_tests ${name}_test)
    set(label unit-threaded)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
endfunction()

foreach(folder base platform vfs formats runtime codecs kinds/texture kinds/material kinds/mesh kinds/animation
    kinds/collision kinds/builtin kinds/game c_api merge pipeline remote kinds/models kinds/draco fuzz frozen acceptance manual)
  add_subdirectory(${folder})
endforeach()
if(GALLEY_VULKAN)
  add_subdirectory(vulkan)
endif()
add_subdirectory(races)

# Appends the targets of `folder` and its subfolders that are of one of the types given after it to the list `out`.
function(galley_list_targets out folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type IN_LIST ARGN)
      list(APPEND ${out} ${target})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    galley_list_targets(${out} ${subfolder} ${ARGN})
  endforeach()
  set(${out} ${${out}} PARENT_SCOPE)
endfunction()

# Writes test_targets.json, from which tools/run_tests.py learns what a test needs built. It also makes the target
# "products", which is all that `cmake --install` needs.
function(galley_describe_test_targets)
  galley_list_targets(products ${PROJECT_SOURCE_DIR}/src EXECUTABLE STATIC_LIBRARY SHARED_LIBRARY MODULE_LIBRARY)
  add_custom_target(products)
  add_dependencies(products ${products})

  galley_list_targets(programs ${PROJECT_SOURCE_DIR} EXECUTABLE)
  list(JOIN programs "\", \"" programs)
  get_property(unit_tests GLOBAL PROPERTY GALLEY_UNIT_TESTS)
  list(JOIN unit_tests ", " unit_tests)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/test_targets.json
    CONTENT "{\"unit_tests\": {${unit_tests}}, \"programs\": [\"${programs}\"]}\n")
endfunction()

# The examples, which some tests run, are added after this folder.
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL galley_describe_test_targets)
