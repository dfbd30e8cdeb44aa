galley_layer(c_api AS c SHARED NO_EXCEPTIONS LIBRARIES galley_runtime)
set_target_properties(galley_c_api PROPERTIES OUTPUT_NAME galley SOVERSION 0)

# Only the C names are exported.
if(WIN32)
  include(exports.cmake)
  galley_export_c_names(galley_c_api)
  # The program is called galley too.
  set_target_properties(galley_c_api PROPERTIES PDB_NAME galley_c)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(galley_c_api PRIVATE LINKER:--version-script=${exports})
  set_target_properties(galley_c_api PROPERTIES LINK_DEPENDS ${exports})
endif()
