galley_layer(kinds/atlas USES steps codecs formats kinds/texture
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
