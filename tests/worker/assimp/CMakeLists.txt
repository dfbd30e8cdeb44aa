galley_test(assimp LIBRARIES galley_worker_assimp galley_kinds_mesh galley_formats)
target_sources(assimp_test PRIVATE ../../kinds/mesh/cooked_mesh.cpp)
