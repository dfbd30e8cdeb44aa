# Recast has no package file. Embree is here for its version alone: only galley-worker links it.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
add_library(galley_recast INTERFACE)
target_include_directories(galley_recast SYSTEM INTERFACE ${RECAST_INCLUDE_DIR})
target_link_libraries(galley_recast INTERFACE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
find_package(embree REQUIRED)

# Nor does it say its version, so its header stands for that.
file(SHA1 ${RECAST_INCLUDE_DIR}/Recast.h recast_hash)
string(SUBSTRING ${recast_hash} 0 8 recast_hash)

galley_layer(kinds/bake USES steps codecs formats geometry kinds/level kinds/material kinds/mesh kinds/texture
  LIBRARIES fmt::fmt galley_recast nlohmann_json::nlohmann_json)
target_compile_definitions(galley_kinds_bake PRIVATE
  GALLEY_RECAST_VERSION="${recast_hash}" GALLEY_EMBREE_VERSION="${embree_VERSION}")
