# Each layer's CMakeLists.txt names the layers that it may use; docs/architecture.md has the map.
foreach(folder base platform vfs formats runtime audio codecs geometry steps kinds/texture kinds/material kinds/skeleton
    kinds/animation kinds/mesh kinds/environment kinds/atlas kinds/audio kinds/config kinds/raw kinds/level kinds/bake
    kinds/builtin pipeline pack worker cli)
  add_subdirectory(${folder})
endforeach()
