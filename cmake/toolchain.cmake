# Compiler flags, ccache and the linker, for every target of the project.

include(CheckLinkerFlag)

if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  find_program(GALLEY_CCACHE ccache)
  if(GALLEY_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With paths made relative, every checkout shares one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${GALLEY_CCACHE})
  endif()
  check_linker_flag(CXX -fuse-ld=mold GALLEY_HAS_MOLD)
  if(GALLEY_HAS_MOLD AND NOT WIN32)
    add_link_options(-fuse-ld=mold)
  endif()
endif()

if(WIN32)
  # Other people's headers include windows.h too, and these keep its macros off names such as min and ERROR.
  add_compile_definitions(NOMINMAX NOGDI WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)
endif()

if(MSVC)
  add_compile_options(/fp:precise /utf-8 /bigobj /Zc:__cplusplus /Zc:preprocessor)
  set(GALLEY_WARNINGS /W4)
  set(GALLEY_NO_EXCEPTIONS /EHs-c- /GR-)
else()
  # A fused multiply-add rounds once where others round twice, so cooked bytes would depend on the CPU.
  add_compile_options(-ffp-contract=off)
  set(GALLEY_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers)
  set(GALLEY_NO_EXCEPTIONS -fno-exceptions -fno-rtti)
endif()

if(GALLEY_SANITIZERS)
  # The vptr check needs RTTI, which the runtime is built without.
  add_compile_options(-fsanitize=${GALLEY_SANITIZERS} -fno-sanitize=vptr -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GALLEY_SANITIZERS})
endif()

function(galley_strict_warnings target)
  target_compile_options(${target} PRIVATE ${GALLEY_WARNINGS})
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${GALLEY_WARNINGS_AS_ERRORS})
endfunction()
