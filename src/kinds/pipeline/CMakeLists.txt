galley_kind(pipeline USES kinds/shader
  LIBRARIES fmt::fmt tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
