# For their versions alone, which belong in job keys. Only galley-worker links them.
pkg_check_modules(spirv_tools REQUIRED SPIRV-Tools)
pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET GLOBAL spirv-cross-c-shared)

galley_layer(kinds/shader USES steps formats LIBRARIES fmt::fmt tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
set_source_files_properties(settings.cpp PROPERTIES COMPILE_DEFINITIONS
  GALLEY_SPIRV_VERSIONS="SPIRV-Tools ${spirv_tools_VERSION} SPIRV-Cross ${spirv_cross_VERSION}")
