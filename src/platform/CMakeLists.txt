galley_layer(platform NO_EXCEPTIONS LIBRARIES ${CMAKE_DL_LIBS})

pkg_check_modules(uring IMPORTED_TARGET GLOBAL liburing)
if(uring_FOUND)
  target_link_libraries(galley_platform PRIVATE PkgConfig::uring)
  target_compile_definitions(galley_platform PRIVATE GALLEY_HAS_LIBURING)
endif()
