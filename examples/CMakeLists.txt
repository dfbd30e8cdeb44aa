add_subdirectory(custom-importer)
add_subdirectory(game-loop)
add_subdirectory(load-assets)
add_subdirectory(plain-c)

foreach(target studio_modules custom-importer custom-editor)
  galley_strict_warnings(${target})
endforeach()
