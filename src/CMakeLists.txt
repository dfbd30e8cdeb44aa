# Each layer's CMakeLists.txt names the layers that it may use; docs/architecture.md has the map.

# The component is what find_package knows these folders' libraries by. With none, they are not installed.
function(galley_add galley_component)
  set_property(GLOBAL APPEND PROPERTY GALLEY_COMPONENTS ${galley_component})
  foreach(folder IN LISTS ARGN)
    add_subdirectory(${folder})
  endforeach()
endfunction()

galley_add(runtime base platform formats runtime)
galley_add(c c_api)
if(GALLEY_AUDIO OR GALLEY_PIPELINE)
  galley_add(audio audio)
endif()
if(GALLEY_VULKAN)
  galley_add(vulkan vulkan)
endif()
if(GALLEY_PIPELINE)
  galley_add(pipeline vfs codecs geometry steps kinds/texture kinds/shader kinds/pipeline kinds/material kinds/skeleton
    kinds/animation kinds/mesh kinds/environment kinds/atlas kinds/audio kinds/config kinds/raw kinds/level kinds/bake
    kinds/builtin pipeline remote)
  galley_add("" outputs pack worker reports dashboard cli)
  if(GALLEY_VULKAN)
    galley_add("" view/gpu view/app)
  endif()
endif()
