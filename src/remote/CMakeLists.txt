find_package(CURL REQUIRED)

galley_layer(remote AS remote USES pipeline platform steps vfs formats LIBRARIES fmt::fmt nlohmann_json::nlohmann_json PkgConfig::zstd)
target_link_libraries(galley_remote PUBLIC galley_pipeline)
target_include_directories(galley_remote SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
if(WIN32)
  target_link_libraries(galley_remote PRIVATE CURL::libcurl)
endif()
set_source_files_properties(farm/batch.cpp PROPERTIES COMPILE_DEFINITIONS GALLEY_VERSION="${PROJECT_VERSION}")
