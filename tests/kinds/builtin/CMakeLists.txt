galley_test(builtin THREADED LIBRARIES galley::kinds galley::pipeline galley::runtime)
