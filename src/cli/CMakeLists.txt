find_package(CLI11 REQUIRED)

galley_layer(cli
  USES pipeline remote outputs pack runtime reports dashboard platform vfs formats steps codecs kinds/builtin kinds/level kinds/texture
  LIBRARIES CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(galley_cli PRIVATE GALLEY_FRONT)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_VERSION="${PROJECT_VERSION}")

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
