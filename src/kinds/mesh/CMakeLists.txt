# For their versions alone, which belong in job keys. Only galley-worker links them.
find_package(assimp REQUIRED)
find_package(draco REQUIRED)

galley_layer(kinds/mesh
  USES steps codecs formats geometry kinds/animation kinds/material kinds/skeleton kinds/texture
  LIBRARIES fmt::fmt meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json simdjson::simdjson)
set_source_files_properties(assimp_step.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_ASSIMP_VERSION="${assimp_VERSION}")
set_source_files_properties(gltf/importer.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_DRACO_VERSION="${draco_VERSION}")
