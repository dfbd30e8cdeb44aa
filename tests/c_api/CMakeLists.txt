galley_test(c_api LIBRARIES galley::c galley::kinds galley::pipeline galley::runtime galley_pack galley_formats galley_vfs galley_platform)
add_dependencies(c_api_test galley-worker)
target_sources(c_api_test PRIVATE ../kinds/game/game_project.cpp)
