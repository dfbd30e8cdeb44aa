galley_layer(kinds/environment USES steps codecs formats kinds/texture LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
