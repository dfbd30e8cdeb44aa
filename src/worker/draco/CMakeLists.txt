find_package(draco REQUIRED)

galley_layer(worker/draco USES kinds/mesh LIBRARIES draco::draco)
