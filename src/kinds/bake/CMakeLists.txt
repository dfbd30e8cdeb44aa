# For its version alone, which belongs in job keys. Only galley-worker links it.
find_package(embree REQUIRED)

# Recast does not say its version, so its header stands for that.
file(SHA1 ${RECAST_INCLUDE_DIR}/Recast.h recast_hash)
string(SUBSTRING ${recast_hash} 0 8 recast_hash)

galley_layer(kinds/bake USES steps codecs formats geometry kinds/level kinds/material kinds/mesh kinds/texture
  LIBRARIES fmt::fmt galley_recast nlohmann_json::nlohmann_json)
target_compile_definitions(galley_kinds_bake PRIVATE
  GALLEY_RECAST_VERSION="${recast_hash}" GALLEY_EMBREE_VERSION="${embree_VERSION}")
