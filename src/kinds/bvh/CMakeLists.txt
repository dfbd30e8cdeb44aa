galley_kind(bvh USES geometry kinds/bake kinds/level kinds/mesh LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
