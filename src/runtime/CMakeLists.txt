galley_layer(runtime NO_EXCEPTIONS USES platform vfs formats)
add_library(galley::runtime ALIAS galley_runtime)
