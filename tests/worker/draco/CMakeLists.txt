find_package(draco REQUIRED)

galley_test(draco LIBRARIES galley_worker_draco galley_kinds_mesh draco::draco)
target_sources(draco_test PRIVATE ../../kinds/mesh/gltf_builder.cpp)
