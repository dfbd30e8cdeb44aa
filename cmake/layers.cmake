# galley_layer(<folder> [USES <folder>...] [LIBRARIES <target>...] [AS <name>] [SHARED] [NO_EXCEPTIONS] [HOT])
#
# Makes the static library galley_<folder> from all code in the current folder but main.cpp and worker/, "kinds/mesh"
# giving galley_kinds_mesh. The build fails if the layer includes a header of any layer but base and those in USES.
# AS makes it public, as galley::<name>. HOT is for loops that must be unrolled and inlined for their values to stay in registers.
function(galley_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHARED;NO_EXCEPTIONS;HOT" "AS" "USES;LIBRARIES")
  string(REPLACE "/" "_" target galley_${folder})
  if(NOT folder STREQUAL "base")
    list(APPEND arg_USES base)
  endif()

  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.h *.cpp)
  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  file(GLOB_RECURSE worker_files worker/*)
  list(REMOVE_ITEM files "" ${worker_files})
  if(WIN32)
    list(FILTER files EXCLUDE REGEX "/src/platform/posix/")
  else()
    list(FILTER files EXCLUDE REGEX "/src/platform/win32/")
  endif()
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.includes)
  string(JOIN "," allowed galley ${folder} ${arg_USES})
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -DALLOWED=${allowed} -DSTAMP=${stamp} -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake
    DEPENDS ${files}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Checking what ${folder} includes"
    VERBATIM)

  if(arg_SHARED)
    add_library(${target} SHARED ${files} ${stamp})
  else()
    add_library(${target} STATIC ${files} ${stamp})
    target_compile_features(${target} PUBLIC cxx_std_20)
  endif()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR}/src)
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

  # What a game links may end up in a shared library.
  if(galley_component AND NOT galley_component STREQUAL "pipeline")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>)
  endif()
  string(REPLACE "galley_" "detail_" name ${target})
  if(arg_AS)
    set(name ${arg_AS})
    add_library(galley::${name} ALIAS ${target})
  endif()
  if(galley_component AND GALLEY_INSTALL)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT ${galley_component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

# galley_kind(<kind> [USES <folder>...] [LIBRARIES <target>...] [HOT])
#
# Makes the layer kinds/<kind> as galley_layer does, and registers it as a built-in module. For the kind tile_grid, the folder
# must define `galley::Module galley::MakeTileGridModule()`.
#
# If the folder has a folder worker/, that is a layer of its own, which only galley-worker links. It must define
# `std::vector<galley::WorkerTask> galley::TileGridWorkerTasks()`.
function(galley_kind kind)
  galley_layer(kinds/${kind} USES steps formats ${ARGN})
  set_property(GLOBAL APPEND PROPERTY GALLEY_KINDS ${kind})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/worker)
    set(galley_component "")  # Nothing that is installed as a library needs it.
    add_subdirectory(worker)
    set_property(GLOBAL APPEND PROPERTY GALLEY_KINDS_WITH_WORKERS ${kind})
  endif()
endfunction()

# galley_program(<name> <source> <library>...)
function(galley_program name source)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE ${ARGN})
  galley_strict_warnings(${name})
  galley_windows_program(${name})
endfunction()

# On Windows, gives a program UTF-8 arguments, long paths, and threads with the stack that its parsers' limits assume.
function(galley_windows_program program)
  if(MSVC)
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src/platform/win32/program.manifest)
    target_link_options(${program} PRIVATE /STACK:8388608)
  elseif(WIN32)
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src/platform/win32/program.rc)
    target_link_options(${program} PRIVATE LINKER:--stack,8388608)
  endif()
endfunction()
