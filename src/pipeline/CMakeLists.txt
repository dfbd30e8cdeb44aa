galley_layer(pipeline AS pipeline USES steps platform vfs formats
  LIBRARIES fmt::fmt SQLite::SQLite3 tomlplusplus::tomlplusplus PkgConfig::minizip PkgConfig::utf8proc)
