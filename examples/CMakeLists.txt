add_subdirectory(load-assets)
