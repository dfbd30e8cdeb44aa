# Compiles each C and C++ snippet of the README and docs/, so that none can go out of date.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT snippets.cpp snippets.c
  COMMAND ${GALLEY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${pages}
  DEPENDS extract.py ${pages}
  COMMENT "Extracting the manual's snippets"
  VERBATIM)
add_library(manual_snippets OBJECT snippets.cpp snippets.c)
target_include_directories(manual_snippets PRIVATE ${PROJECT_SOURCE_DIR}/include .)
target_compile_options(manual_snippets PRIVATE -Werror=unused-result)
set_target_properties(manual_snippets PROPERTIES UNITY_BUILD OFF)

file(CONFIGURE OUTPUT assets/goblin.asset CONTENT "speed = 4.5")
galley_cook(TARGET manual_snippets PROJECT ${CMAKE_CURRENT_BINARY_DIR}/assets IDS asset_ids.h)
