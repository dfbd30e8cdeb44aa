galley_test(characters LIBRARIES galley::kinds galley::pipeline galley::runtime)
add_dependencies(characters_test galley-worker)
