galley_program(bench-load main.cpp galley::runtime)
add_dependencies(benchmarks bench-load)
