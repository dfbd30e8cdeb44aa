add_executable(custom-importer main.cpp palette.cpp)
target_link_libraries(custom-importer PRIVATE galley::kinds galley::pipeline)
galley_strict_warnings(custom-importer)
