galley_layer(kinds/pipeline USES steps formats kinds/shader
  LIBRARIES fmt::fmt tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
