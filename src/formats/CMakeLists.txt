find_package(meshoptimizer REQUIRED)

galley_layer(formats NO_EXCEPTIONS LIBRARIES meshoptimizer::meshoptimizer)
