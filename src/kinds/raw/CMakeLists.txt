galley_layer(kinds/raw USES steps LIBRARIES nlohmann_json::nlohmann_json)
