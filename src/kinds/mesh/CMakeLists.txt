# Draco is found here for its version, which belongs in job keys. Only worker/ links it.
find_package(draco REQUIRED)

galley_kind(mesh
  USES codecs geometry platform kinds/animation kinds/collision kinds/material kinds/placements kinds/skeleton kinds/texture
  LIBRARIES fmt::fmt meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::deflate simdjson::simdjson)
set_source_files_properties(import/model_formats.cpp PROPERTIES
  COMPILE_DEFINITIONS "GALLEY_DRACO_VERSION=\"${draco_VERSION}\"")
