find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(glm REQUIRED)
find_path(GALLEY_STB_FOLDER stb_easy_font.h PATH_SUFFIXES stb REQUIRED)
find_path(GALLEY_DETOUR_FOLDER DetourNavMesh.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(GALLEY_DETOUR Detour REQUIRED)

# Of galley's assets it sees only the public headers.
galley_layer(view/app USES view/gpu outputs platform
  LIBRARIES CLI11::CLI11 fmt::fmt glfw glm::glm nlohmann_json::nlohmann_json PNG::PNG ${GALLEY_DETOUR})
target_include_directories(galley_view_app SYSTEM PRIVATE ${GALLEY_STB_FOLDER} ${GALLEY_DETOUR_FOLDER})

# Its shaders are a galley project. A copy is cooked, so that no sidecar lands among the sources.
set(project ${CMAKE_CURRENT_BINARY_DIR}/project)
set(paks ${PROJECT_BINARY_DIR}/share/galley/view)
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/project.packed)
file(GLOB data CONFIGURE_DEPENDS ../data/galley-view/*)
add_custom_command(OUTPUT ${stamp}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${project}/galley-view
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/../data ${project}
  COMMAND galley -C ${project} cook --strict
  COMMAND galley -C ${project} pack -o ${paks}
  COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
  DEPENDS galley galley-worker ${data}
  COMMENT "Cooking the viewer's shaders"
  VERBATIM)
add_custom_target(galley_view_data DEPENDS ${stamp})

galley_program(galley-view main.cpp galley_view_app)
add_dependencies(galley-view galley_view_data)
