# galley_layer(<folder> [USES <folder>...] [LIBRARIES <target>...] [NO_EXCEPTIONS] [HOT])
#
# Makes the static library galley_<folder> from all code in the current folder but main.cpp, "kinds/mesh"
# giving galley_kinds_mesh. The build fails if the layer includes a header of any layer but base and those in USES.
# HOT is for loops that must be unrolled and inlined for their values to stay in registers.
function(galley_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_EXCEPTIONS;HOT" "" "USES;LIBRARIES")
  string(REPLACE "/" "_" target galley_${folder})
  if(NOT folder STREQUAL "base")
    list(APPEND arg_USES base)
  endif()

  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.h *.cpp)
  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.includes)
  string(JOIN "," allowed galley ${folder} ${arg_USES})
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -DALLOWED=${allowed} -DSTAMP=${stamp} -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
    DEPENDS ${files}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Checking what ${folder} includes"
    VERBATIM)

  add_library(${target} STATIC ${files} ${stamp})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_features(${target} PUBLIC cxx_std_20)
  list(TRANSFORM arg_USES REPLACE "/" "_")
  list(TRANSFORM arg_USES PREPEND galley_)
  target_link_libraries(${target} PRIVATE ${arg_USES} ${arg_LIBRARIES})
  galley_strict_warnings(${target})
  if(arg_HOT AND NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
  endif()
  if(arg_NO_EXCEPTIONS)
    target_compile_options(${target} PRIVATE ${GALLEY_NO_EXCEPTIONS})
  endif()
endfunction()

# galley_program(<name> <source> <library>...)
function(galley_program name source)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE ${ARGN})
  galley_strict_warnings(${name})
endfunction()
