# In a project of your own, start with: find_package(galley REQUIRED COMPONENTS cli)
add_library(studio_modules STATIC palette.cpp skyline.cpp)
target_link_libraries(studio_modules PUBLIC galley::kinds galley::pipeline)

add_executable(custom-importer main.cpp)
target_link_libraries(custom-importer PRIVATE studio_modules galley::cli)

add_executable(custom-editor editor.cpp)
target_link_libraries(custom-editor PRIVATE studio_modules)
