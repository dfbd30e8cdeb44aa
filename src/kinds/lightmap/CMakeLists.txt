# This is found here for its version, which belongs in job keys. Only worker/ links it.
find_package(embree REQUIRED)

galley_kind(lightmap USES codecs geometry kinds/bake kinds/level kinds/material kinds/mesh kinds/texture
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(galley_kinds_lightmap PRIVATE GALLEY_EMBREE_VERSION="${embree_VERSION}")
