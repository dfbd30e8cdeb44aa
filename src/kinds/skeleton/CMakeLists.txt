galley_kind(skeleton USES geometry LIBRARIES nlohmann_json::nlohmann_json)
