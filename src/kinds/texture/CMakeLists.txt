find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

galley_layer(kinds/texture USES steps codecs formats
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json JPEG::JPEG PNG::PNG)
