add_executable(plain-c main.c)
set_target_properties(plain-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(plain-c PRIVATE galley::c)
galley_strict_warnings(plain-c)
