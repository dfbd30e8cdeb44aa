# Every folder here is built. A kind's folder registers its module by calling galley_kind. The folder bake holds what the
# bakes share, and builtin collects the modules, so it comes last.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_ITEM folders builtin)
foreach(folder IN LISTS folders ITEMS builtin)
  add_subdirectory(${folder})
endforeach()
