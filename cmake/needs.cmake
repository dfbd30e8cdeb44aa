# The libraries that each component links. The build and the installed package both find them here.
#
# Set galley_need to REQUIRED, or else read galley_missing afterwards.

macro(galley_need_package name)
  find_package(${name} QUIET ${galley_need})
  if(NOT ${name}_FOUND)
    list(APPEND galley_missing ${name})
  endif()
endmacro()

# Gives the target PkgConfig::<name>.
macro(galley_need_modules name)
  galley_need_package(PkgConfig)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET ${galley_need} IMPORTED_TARGET ${ARGN})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND galley_missing ${ARGN})
  endif()
endmacro()

macro(galley_need_for_runtime)
  galley_need_package(Threads)
  galley_need_package(meshoptimizer)
  galley_need_modules(lz4 liblz4)
  galley_need_modules(xxhash libxxhash)
  galley_need_modules(zstd libzstd)
  if(GALLEY_HAS_LIBURING)
    galley_need_modules(uring liburing)
  endif()
endmacro()

macro(galley_need_for_audio)
  galley_need_modules(vorbisfile vorbisfile vorbis)
  galley_need_modules(opusfile opusfile)
endmacro()

macro(galley_need_for_vulkan)
  galley_need_package(Vulkan)
endmacro()

macro(galley_need_for_pipeline)
  foreach(galley_package astcenc fmt hwy JPEG nlohmann_json PNG simdjson SQLite3 tomlplusplus)
    galley_need_package(${galley_package})
  endforeach()
  galley_need_modules(deflate libdeflate)
  galley_need_modules(minizip minizip)
  galley_need_modules(utf8proc libutf8proc)
  galley_need_modules(webp libwebp libwebpdemux)

  # Recast has no package file.
  find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation ${galley_need})
  find_library(RECAST_LIBRARY Recast ${galley_need})
  find_library(DETOUR_LIBRARY Detour ${galley_need})
  if(NOT RECAST_INCLUDE_DIR OR NOT RECAST_LIBRARY OR NOT DETOUR_LIBRARY)
    list(APPEND galley_missing recastnavigation)
  elseif(NOT TARGET galley_recast)
    add_library(galley_recast INTERFACE IMPORTED)
    target_include_directories(galley_recast INTERFACE ${RECAST_INCLUDE_DIR})
    target_link_libraries(galley_recast INTERFACE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
  endif()
endmacro()
