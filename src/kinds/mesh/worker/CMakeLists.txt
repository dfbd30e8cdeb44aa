find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

galley_layer(kinds/mesh/worker USES geometry platform steps kinds/mesh
  LIBRARIES assimp::assimp draco::draco fmt::fmt PkgConfig::deflate PkgConfig::zstd ZLIB::ZLIB
    pugixml::pugixml)

# The script that Blender runs is built into the worker.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS blender/export.py)
file(READ blender/export.py script)
file(CONFIGURE OUTPUT export_script.h @ONLY
  CONTENT "#pragma once\n\ninline constexpr const char* kExportScript = R\"python(@script@)python\";\n")
target_include_directories(galley_kinds_mesh_worker SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
