find_package(CLI11 REQUIRED)

galley_layer(cli
  USES pipeline remote merge outputs pack runtime reports dashboard platform vfs formats steps codecs kinds/builtin kinds/level kinds/placements kinds/texture
  LIBRARIES $<BUILD_INTERFACE:CLI11::CLI11> fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
target_compile_definitions(galley_cli PRIVATE GALLEY_FRONT)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_VERSION="${PROJECT_VERSION}")


# galley::cli is what a studio's own program links. It tells that program where galley-worker and the dashboard's server are.
add_library(galley_main INTERFACE)
add_library(galley::cli ALIAS galley_main)
add_dependencies(galley_main galley-worker galley-http)
target_link_libraries(galley_main INTERFACE galley_cli galley_kinds_builtin galley_pipeline)
target_compile_definitions(galley_main INTERFACE
  $<BUILD_INTERFACE:GALLEY_PROGRAMS_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}">
  $<INSTALL_INTERFACE:GALLEY_PROGRAMS_FOLDER="$<INSTALL_PREFIX>/${CMAKE_INSTALL_BINDIR}">)
if(GALLEY_INSTALL)
  set_target_properties(galley_main PROPERTIES EXPORT_NAME cli)
  install(TARGETS galley_main EXPORT cli)
endif()

galley_program(galley main.cpp galley_cli)
add_dependencies(galley galley-worker galley-http)
add_executable(galley::galley ALIAS galley)

# The system's allocator takes a tenth of a cook of many small files. An editor chooses its own.
# On Windows, linking another does not replace it.
find_package(mimalloc QUIET)
if(mimalloc_FOUND AND NOT GALLEY_SANITIZERS AND NOT WIN32)
  target_link_libraries(galley PRIVATE mimalloc)
  target_compile_definitions(galley PRIVATE GALLEY_HAS_MIMALLOC)
endif()
