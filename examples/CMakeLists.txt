add_subdirectory(custom-importer)
add_subdirectory(game-loop)
add_subdirectory(load-assets)
add_subdirectory(plain-c)
