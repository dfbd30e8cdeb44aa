galley_kind(tile_grid USES geometry kinds/bake kinds/level kinds/mesh LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
