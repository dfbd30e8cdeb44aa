add_subdirectory(assimp)
add_subdirectory(exr)
add_subdirectory(host)
galley_program(galley-worker main.cpp galley_worker_host galley_worker_assimp galley_worker_exr)
