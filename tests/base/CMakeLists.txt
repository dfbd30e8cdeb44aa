galley_test(base THREADED)
