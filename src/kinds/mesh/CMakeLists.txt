# These are found here for their versions, which belong in job keys. Only worker/ links them.
find_package(assimp REQUIRED)
find_package(draco REQUIRED)

galley_kind(mesh
  USES codecs geometry kinds/animation kinds/material kinds/skeleton kinds/texture
  LIBRARIES fmt::fmt meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json simdjson::simdjson)
set_source_files_properties(import/model_formats.cpp PROPERTIES
  COMPILE_DEFINITIONS "GALLEY_ASSIMP_VERSION=\"${assimp_VERSION}\";GALLEY_DRACO_VERSION=\"${draco_VERSION}\"")
