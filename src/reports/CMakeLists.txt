galley_layer(reports USES pipeline platform vfs formats steps LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(galley_reports PRIVATE GALLEY_FRONT)
