galley_kind(material USES codecs kinds/shader kinds/texture
  LIBRARIES fmt::fmt tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
