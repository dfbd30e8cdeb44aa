galley_layer(dashboard USES reports pipeline platform vfs formats steps
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(galley_dashboard PRIVATE GALLEY_FRONT)

# The page is built into the program, as numbers, since MSVC limits the length of a string.
file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page page/*.html page/*.css page/*.js page/*.svg)
set(page_table "")
foreach(name IN LISTS page_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  file(READ page/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER "kPage_${name}" array)
  string(APPEND page_arrays "inline constexpr unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND page_table "    {\"${name}\", ${array}},\n")
endforeach()
file(CONFIGURE OUTPUT page_files.h @ONLY CONTENT [[
#pragma once

#include <span>
#include <string_view>

@page_arrays@
inline constexpr struct PageFile {
  std::string_view name;
  std::span<const unsigned char> bytes;
} kPageFiles[] = {
@page_table@};
]])
target_include_directories(galley_dashboard SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# A distribution's cpp-httplib brings OpenSSL and brotli, which take milliseconds to load. So the server is a module
# that only `watch --ui` loads.
find_package(httplib CONFIG QUIET)
if(httplib_FOUND)
  set(httplib httplib::httplib)
else()
  pkg_check_modules(cpp_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  set(httplib PkgConfig::cpp_httplib)
endif()
set(GALLEY_MODULE_FOLDER lib/galley CACHE INTERNAL "From the folder above the programs'")
add_library(galley-http MODULE http/main.cpp)
target_include_directories(galley-http PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(galley-http PRIVATE ${httplib} Threads::Threads)
set_target_properties(galley-http PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${GALLEY_MODULE_FOLDER})
galley_strict_warnings(galley-http)
set_source_files_properties(listener.cpp PROPERTIES COMPILE_DEFINITIONS
  GALLEY_HTTP_MODULE="${GALLEY_MODULE_FOLDER}/galley-http${CMAKE_SHARED_MODULE_SUFFIX}")
