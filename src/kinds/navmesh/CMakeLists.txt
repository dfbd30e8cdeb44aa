galley_kind(navmesh USES geometry kinds/bake kinds/level kinds/mesh LIBRARIES fmt::fmt galley_recast nlohmann_json::nlohmann_json)

# Recast does not say its version, so a hash of its header stands for that.
file(SHA1 ${RECAST_INCLUDE_DIR}/Recast.h recast_hash)
string(SUBSTRING ${recast_hash} 0 8 recast_hash)
target_compile_definitions(galley_kinds_navmesh PRIVATE GALLEY_RECAST_VERSION="${recast_hash}")
