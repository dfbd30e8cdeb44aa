find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)

galley_layer(kinds/shader/worker USES formats platform steps kinds/shader LIBRARIES fmt::fmt glslang::SPIRV glslang::glslang
  glslang::glslang-default-resource-limits SPIRV-Tools-opt PkgConfig::spirv_cross)
# glslang's header hides its HLSL calls without this.
target_compile_definitions(galley_kinds_shader_worker PRIVATE ENABLE_HLSL)
