find_package(ZLIB REQUIRED)

galley_layer(worker/blender USES platform steps kinds/mesh LIBRARIES fmt::fmt PkgConfig::zstd ZLIB::ZLIB)

# The script is built into the worker.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS export.py)
file(READ export.py script)
file(CONFIGURE OUTPUT export_script.h @ONLY
  CONTENT "#pragma once\n\ninline constexpr const char* kExportScript = R\"python(@script@)python\";\n")
target_include_directories(galley_worker_blender SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
