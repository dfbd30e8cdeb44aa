find_package(meshoptimizer REQUIRED)

galley_test(mesh LIBRARIES galley_kinds_mesh galley_formats galley_geometry meshoptimizer::meshoptimizer)
