galley_test(platform LIBRARIES galley_platform THREADED)

galley_program(platform-puppet puppet/main.cpp galley_platform)
add_library(platform-plugin MODULE plugin/plugin.cpp)
target_include_directories(platform-plugin PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(platform-plugin PROPERTIES PREFIX "" SUFFIX .module
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(platform_test platform-puppet platform-plugin)
