cmake_minimum_required(VERSION 3.25)
project(galley VERSION 0.1.0 DESCRIPTION "An asset pipeline for custom game engines" LANGUAGES C CXX)

option(GALLEY_BUILD_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(GALLEY_VULKAN "Build galley::vulkan and galley-view" ${PROJECT_IS_TOP_LEVEL})
option(GALLEY_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(GALLEY_SANITIZERS "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/toolchain.cmake)
include(cmake/layers.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

add_subdirectory(src)

if(GALLEY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(examples)
endif()
