# Each layer's CMakeLists.txt names the layers that it may use; docs/architecture.md has the map.
foreach(folder base platform vfs formats runtime codecs steps kinds/texture kinds/material kinds/mesh pipeline worker/assimp)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
