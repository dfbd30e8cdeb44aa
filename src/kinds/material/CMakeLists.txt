galley_layer(kinds/material USES steps formats kinds/shader kinds/texture
  LIBRARIES fmt::fmt tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
