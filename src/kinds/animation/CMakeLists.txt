galley_layer(kinds/animation HOT USES steps formats geometry kinds/skeleton LIBRARIES nlohmann_json::nlohmann_json)
