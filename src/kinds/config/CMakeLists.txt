galley_layer(kinds/config USES steps formats LIBRARIES fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
