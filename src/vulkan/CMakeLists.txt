galley_layer(vulkan AS vulkan NO_EXCEPTIONS USES runtime formats platform LIBRARIES Vulkan::Vulkan)
target_link_libraries(galley_vulkan PUBLIC galley_runtime)
