# src/platform and its tests alone, for Windows. They need no library but GoogleTest, so they can be linked where
# the rest cannot. tools/windows.py builds this with mingw-w64, and runs it under Wine.
cmake_minimum_required(VERSION 3.25)
project(galley_platform LANGUAGES C CXX RC)

cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(GALLEY_GOOGLETEST /usr/src/googletest CACHE PATH "GoogleTest's sources")
option(GALLEY_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(${PROJECT_SOURCE_DIR}/cmake/toolchain.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/layers.cmake)
include_directories(${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)

add_library(galley_base STATIC ${PROJECT_SOURCE_DIR}/src/base/text.cpp)
add_subdirectory(${PROJECT_SOURCE_DIR}/src/platform platform)

set(gtest ${GALLEY_GOOGLETEST}/googletest)
set(gmock ${GALLEY_GOOGLETEST}/googlemock)
add_library(googletest STATIC ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc ${gmock}/src/gmock_main.cc)
target_include_directories(googletest SYSTEM PUBLIC ${gtest}/include ${gmock}/include PRIVATE ${gtest} ${gmock})

function(galley_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THREADED" "" "LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources} ${PROJECT_SOURCE_DIR}/tests/support/disk.cpp)
  target_compile_definitions(${name}_test PRIVATE GALLEY_CORPUS="" GALLEY_TESTS="")
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} googletest)
  galley_windows_program(${name}_test)
endfunction()
add_subdirectory(${PROJECT_SOURCE_DIR}/tests/platform tests)
