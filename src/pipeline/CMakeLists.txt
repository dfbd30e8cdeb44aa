galley_layer(pipeline AS pipeline USES worker steps platform vfs formats
  LIBRARIES fmt::fmt SQLite::SQLite3 tomlplusplus::tomlplusplus PkgConfig::minizip PkgConfig::utf8proc)
target_link_libraries(galley_pipeline PUBLIC nlohmann_json::nlohmann_json)  # galley/exporter.h uses it.
