find_package(GTest REQUIRED)
include(GoogleTest)

set(GALLEY_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH
  "Real files by other people. The tests that need them are skipped without it")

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
  add_dependencies(unit_tests ${name}_test)
  set(label unit)
  if(arg_THREADED)
    add_dependencies(threaded_tests ${name}_test)
    set(label unit-threaded)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
endfunction()

foreach(folder base platform vfs formats runtime codecs kinds/texture kinds/material kinds/mesh kinds/animation
    kinds/builtin kinds/game c_api pipeline remote worker/assimp worker/draco fuzz frozen acceptance manual)
  add_subdirectory(${folder})
endforeach()
if(GALLEY_VULKAN)
  add_subdirectory(vulkan)
endif()
