galley_test(game LIBRARIES galley::audio galley::kinds galley::pipeline galley::runtime galley_codecs galley_geometry galley_recast fmt::fmt)
add_dependencies(game_test galley-worker)
target_sources(game_test PRIVATE ../../support/heap_calls.cpp)
