galley_test(texture THREADED
  LIBRARIES galley_kinds_texture galley_codecs galley_formats nlohmann_json::nlohmann_json JPEG::JPEG)
