# These are found here for their versions, which belong in job keys. Only worker/ links them.
pkg_check_modules(spirv_tools REQUIRED SPIRV-Tools)
galley_find_module(spirv_cross MODULES spirv-cross-c-shared spirv-cross-c)

# The static library's pkg-config file leaves out the libraries that it wraps.
if(spirv_cross_MODULE_NAME STREQUAL "spirv-cross-c")
  foreach(part core glsl hlsl msl cpp reflect)
    find_package(spirv_cross_${part} REQUIRED GLOBAL)
    target_link_libraries(PkgConfig::spirv_cross INTERFACE spirv-cross-${part})
  endforeach()
endif()

galley_kind(shader LIBRARIES fmt::fmt tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
set_source_files_properties(settings.cpp PROPERTIES COMPILE_DEFINITIONS
  GALLEY_SPIRV_VERSIONS="SPIRV-Tools ${spirv_tools_VERSION} SPIRV-Cross ${spirv_cross_VERSION}")
