find_package(draco REQUIRED)

galley_test(draco LIBRARIES galley_kinds_mesh_worker galley_kinds_mesh draco::draco)
target_sources(draco_test PRIVATE ../mesh/gltf_builder.cpp)
