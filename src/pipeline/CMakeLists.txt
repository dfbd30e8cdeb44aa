find_package(SQLite3 REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

galley_layer(pipeline USES steps platform vfs formats
  LIBRARIES fmt::fmt SQLite::SQLite3 tomlplusplus::tomlplusplus PkgConfig::utf8proc)
add_library(galley::pipeline ALIAS galley_pipeline)
