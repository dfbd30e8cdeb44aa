galley_layer(view/gpu LIBRARIES fmt::fmt)
target_link_libraries(galley_view_gpu PUBLIC galley::vulkan Vulkan::Vulkan)
