galley_layer(kinds/skeleton USES steps formats geometry LIBRARIES nlohmann_json::nlohmann_json)
