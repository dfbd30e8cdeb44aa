galley_test(vulkan LIBRARIES galley_view_gpu galley::kinds galley::pipeline)
add_dependencies(vulkan_test galley-worker)
target_sources(vulkan_test PRIVATE ../kinds/game/game_project.cpp ../support/heap_calls.cpp)
