galley_kind(atlas USES codecs kinds/texture
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
