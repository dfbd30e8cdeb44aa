add_subdirectory(custom-importer)
add_subdirectory(load-assets)
