find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

galley_layer(kinds/mesh/worker USES geometry platform steps kinds/mesh
  LIBRARIES draco::draco fmt::fmt PkgConfig::deflate PkgConfig::zstd ZLIB::ZLIB
    pugixml::pugixml)

# The scripts that Blender runs are built into the worker. MSVC takes no string literal of more than 16 KB.
file(GLOB scripts CONFIGURE_DEPENDS blender/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(entries "")
foreach(path IN LISTS scripts)
  file(READ ${path} script)
  get_filename_component(name ${path} NAME)
  string(APPEND entries "    {\"${name}\", R\"python(${script})python\"},\n")
endforeach()
file(CONFIGURE OUTPUT export_scripts.h @ONLY CONTENT [[#pragma once

struct ExportScript {
  const char* name;
  const char* text;
};

inline constexpr ExportScript kExportScripts[] = {
@entries@};
]])
target_include_directories(galley_kinds_mesh_worker SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
