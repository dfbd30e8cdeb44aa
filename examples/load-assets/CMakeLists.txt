add_executable(load-assets main.cpp)
target_link_libraries(load-assets PRIVATE galley::runtime)
target_compile_options(load-assets PRIVATE ${GALLEY_NO_EXCEPTIONS})
galley_strict_warnings(load-assets)
