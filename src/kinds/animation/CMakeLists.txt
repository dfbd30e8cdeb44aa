galley_kind(animation HOT USES geometry kinds/skeleton LIBRARIES nlohmann_json::nlohmann_json)
