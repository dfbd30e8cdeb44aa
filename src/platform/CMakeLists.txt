galley_layer(platform NO_EXCEPTIONS LIBRARIES ${CMAKE_DL_LIBS})

if(GALLEY_HAS_LIBURING)
  target_link_libraries(galley_platform PRIVATE PkgConfig::uring)
  target_compile_definitions(galley_platform PRIVATE GALLEY_HAS_LIBURING)
endif()
