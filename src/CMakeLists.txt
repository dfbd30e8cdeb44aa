# Each layer's CMakeLists.txt names the layers that it may use; docs/architecture.md has the map.
foreach(folder base platform vfs formats runtime audio codecs geometry steps kinds/texture kinds/shader
    kinds/pipeline kinds/material kinds/skeleton
    kinds/animation kinds/mesh kinds/environment kinds/atlas kinds/audio kinds/config kinds/raw kinds/level kinds/bake
    kinds/builtin pipeline remote pack worker cli)
  add_subdirectory(${folder})
endforeach()
if(GALLEY_VULKAN)
  find_package(Vulkan REQUIRED GLOBAL)
  foreach(folder vulkan view/gpu view/app)
    add_subdirectory(${folder})
  endforeach()
endif()
